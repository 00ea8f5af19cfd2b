package incident

import "inquest/internal/model"

// Every number that the model rests on is in this file. A score is the natural
// log of how much likelier the jobs' outcomes are with a fault than without it.

// Spans of time, in seconds.
const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// Naming a part.
const (
	opens        = 13  // the score at which an incident opens: odds of 440,000 to 1
	margin       = 2.5 // the lead over an overlapping part that counts as clear
	convincing   = 18  // the score from which confidence is high
	fromTheFirst = 3   // the head start of a part on which no job was ever seen to succeed
	knownFault   = 6   // the head start of a node whose jobs print what those of a broken node do
	mostTies     = 7   // the other parts that an incident may list as just as likely
	fewestJobs   = 3   // the failures that it takes to open an incident
	preempts     = .3  // the chance that a job fails by itself before a fault can strike it
	sureOdds     = 10  // the odds from which a victim is a sure one
	resemblance  = .04 // the share of a fault's victims that a failure must look like to be claimed
)

// killRates are the shares of its jobs that a broken part may kill.
var killRates = [...]float64{.05, .14, .35, .65, .93}

// Which parts are worth weighing.
const (
	suspect     = 8  // the score of the screen from which a part is
	contender   = 10 // the true score from which it is compared with the parts that overlap it
	screenShare = .8 // the share of a fault's victims that the screen takes to look like any one failure
)

var screenRates = [...]float64{.1, .7}

// Innocent explanations.
const (
	sameBatch   = minute   // jobs of one program that are submitted this close together are one batch
	instant     = 30       // a job that ends this soon never got going
	rarest      = .002     // the least chance of any symptom, since users make new mistakes daily
	common      = .01      // the chance from which a symptom is one of the common mistakes
	youngSite   = 100      // the batches that it takes to know which mistakes are common
	priorTrials = 30       // the batches that it takes for a group's own rates to outweigh the site's
	halfLife    = 7 * day  // of those rates
	probation   = hour     // how long a failure stays out of its partition's, so that a fault may claim it first
	repeat      = .75      // the chance from which a failure only repeats an earlier one
	leastRepeat = .06      // the least chance that a program fails again on the same nodes, however many such successes there are
	sporadic    = .25      // the share of failures that strike one job of a batch and spare the rest
	reworded    = .35      // the share of a fault's victims that die at once with the same exit status, but in other words
	cools       = 4 * hour // the time in which a group's independence of its last failure doubles
	coldest     = 6        // and the most times that it can grow
	withinBatch = .15      // the independence of the jobs of one batch
)

// independence says how little one failure predicts the next in each kind of group: the
// chance of the same again is 1/(1+n). It grows with the root of the group's members.
var independence = [groupKinds]float64{byProgram: 1.5, byUser: 4, byAccount: 4, byName: 8}

// Run times, as the log of their ratio to the same job's usual.
const (
	usualSpread = .35 // before its own spread is known
	slowSpreads = 2.3 // the spreads above the usual from which a success is slow
	slowest     = .6  // and the least that it must be: 1.8 times as long
)

// Services.
const (
	serviceWindow   = 12 * hour // how far back a surge of one symptom may reach
	serviceAccounts = 3         // the accounts that must show it
	serviceRatio    = 5         // how many times its usual rate it must reach
	manyChances     = 2000      // the count of a symptom from which the odds needed grow with it, since each may begin a run of bad luck
	wordless        = .02       // the least usual rate of a failure that prints nothing
	fewNodes        = 3         // so many nodes with one fault are not a service
	likeNodes       = 8         // the same if the programs that fail there do well elsewhere
)

// Nodes that leave service.
const (
	together     = 10 * minute // how close in time nodes must go down, or lose their network, to go together
	togetherLike = 3 * hour    // the same for drains with one reason, which wait for jobs to end
	atOneTime    = 2 * minute  // how close in time a node must go to a wave of others, if it is far from them all
	fewestLost   = 4           // the nodes that make an outage
	lossRate     = .002        // losses for each node and day, until the site's own rate is known
	aftermath    = 5 * minute  // how long maintenance goes on excusing
)

// The life cycle.
const (
	heals       = 9           // the score of jobs that succeed again at which a fault is over
	deadly      = .75         // the kill rate from which a part is dead, not flaky
	usualLength = 8 * hour    // of a fault, by which a success soon after its last victim may be a repair
	priorJobs   = 4           // the jobs that it takes for a fault's own kill rate to outweigh the first guess
	signalLag   = 10 * minute // how long before a signal its fault may have begun to kill
	signalQuiet = 6 * hour    // how long a node's log must be quiet before jobs can clear the node
	lossQuiet   = 3 * day     // the same for a node that was lost again and again
	linger      = 5 * day     // how long a resolved incident can still reopen or gain victims
)

// relapse is how soon after its end a fault must return to be the same incident.
var relapse = map[model.IncidentKind]int64{
	model.IncidentNode: linger, model.IncidentLink: day, model.IncidentSwitch: 12 * hour,
	model.IncidentService: 6 * hour, model.IncidentOutage: together,
}

// Limits of memory and work.
const (
	memory       = 14 * day // how long a failure can count against a part
	keptFailures = 40_000   // the newest failures, which are kept whether they count or not
	fewestMarks  = 12       // the failures that a part keeps whether they count or not
	mostMarks    = 200      // and the most that it keeps
	keptEpisodes = 8        // the recent failures that a group keeps
	keptGroups   = 100_000  // the programs, users, accounts and names that are remembered
	keptSignals  = 6        // the signals that an incident quotes
	widestLeaf   = 128      // the most nodes on one switch; a topology that claims more says nothing
)

// runShapes are the sizes of leaf switches in common use. Where no topology names them,
// each run of so many node names stands for one. A stride of 2 takes the even or the odd names.
var runShapes = [...]runShape{
	{8, 1, 0}, {12, 1, 0}, {16, 1, 0}, {16, 1, 8}, {18, 1, 0}, {20, 1, 0}, {24, 1, 0}, {32, 1, 0}, {32, 1, 16}, {40, 1, 0},
	{8, 2, 0}, {16, 2, 0}, {32, 2, 0},
}

// mode is a way in which a part can be broken.
type mode struct {
	// reach is which of the jobs on it are exposed.
	reach reach
	// cost is how much rarer it is than a bad node, as a score.
	cost float64
	// kills is the first guess at its kill rate, where direct evidence opens the incident.
	kills float64
	looks *profile
}

// profile is how a fault's victims are expected to end, and for how many victims that
// guess counts. A fault goes on to learn from its own.
type profile struct {
	weight float64
	shares [families]float64
}

var (
	anyFailure = &profile{1.5, [families]float64{
		crash: .3, hardware: .12, message: .2, silent: .12, collective: .06, storage: .05, launch: .05, network: .02, overrun: .03, slow: .05, unread: .5,
	}}
	networkFailure = &profile{4, [families]float64{
		network: .6, collective: .2, silent: .1, overrun: .06, slow: .015, crash: .005, message: .005, storage: .005, lost: .1, unread: .9,
	}}
	powerFailure   = &profile{20, [families]float64{lost: .7, silent: .1, network: .1, collective: .1, unread: .1}}
	launchFailure  = &profile{20, [families]float64{launch: .5, lost: .3, storage: .2}}
	oneSymptom     = &profile{.01, [families]float64{}}
	storageFailure = &profile{4, [families]float64{storage: .9, silent: .05, unread: .5}}
)

var modes = [...]mode{
	badNode:      {anyJob, 0, .3, anyFailure},
	badCable:     {multiNode, 2.5, .3, networkFailure},
	badLeaf:      {multiNode, 0, .9, networkFailure},
	badUplink:    {leaving, 1.5, .3, networkFailure},
	badRack:      {anyJob, 4, .3, anyFailure},
	badSpine:     {multiNode, 4, .5, networkFailure},
	badRun:       {multiNode, 2, .9, networkFailure},
	nodesDown:    {anyJob, 0, .95, powerFailure},
	nodesDrained: {anyJob, 0, .5, launchFailure},
	badService:   {anyJob, 0, .1, oneSymptom},
	badStorage:   {anyJob, 0, .3, storageFailure},
}

// trust is how often the node that a failure names is the broken one. Either end
// of a broken connection may complain, whereas a process crashes where it runs.
var trust = [families]float64{
	crash: .8, hardware: .85, launch: .85, lost: 1, message: .6, silent: .6, storage: .5, network: .3, collective: .1,
}
