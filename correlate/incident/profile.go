package incident

import "math"

// profile is one way in which a part can be broken.
type profile struct {
	// kills is the share of the exposed jobs that it kills.
	kills float64
	// looks is how its victims end.
	looks *chances
	// network says that only jobs on several nodes are exposed.
	network bool
	// cost is how much rarer it is than the commonest, as a log of odds.
	cost float64
}

// How the victims of each kind of fault end. These are broad priors: an open
// fault goes on to learn from its own victims.
var (
	cutOff = &chances{
		fabric: .53, comm: .2, silent: .1, stillborn: .06, stopped: .03, lost: .03, crash: .01, storage: .003, program: .003,
	}
	corrupted = &chances{
		crash: .42, hardware: .15, silent: .15, comm: .1, fabric: .06, lost: .05, stillborn: .04, storage: .02, program: .01,
	}
	turnedAway    = &chances{refused: .88, stillborn: .04, storage: .02, hardware: .02, comm: .02, program: .02}
	swallowed     = &chances{stillborn: .88, refused: .04, storage: .02, hardware: .02, comm: .02, silent: .02}
	misconfigured = &chances{program: .7, refused: .1, silent: .1, storage: .1}
	starved       = &chances{storage: .8, silent: .1, stillborn: .04, program: .01, stopped: .01}
	poweredOff    = &chances{lost: .7, silent: .1, fabric: .08, comm: .06, crash: .02, stopped: .02, stillborn: .02}
)

// The profiles of each kind of part.
var (
	deadSwitch  = &profile{kills: .9, looks: cutOff, network: true}
	flakySwitch = &profile{kills: .3, looks: cutOff, network: true}
	lemon       = &profile{kills: .3, looks: corrupted}
	brokenNode  = &profile{kills: .8, looks: corrupted, cost: .5}
	badAdapter  = &profile{kills: .6, looks: cutOff, network: true, cost: 2.5}
	blackHole   = &profile{kills: .97, looks: turnedAway, cost: .5}
	filesystem  = &profile{kills: .3, looks: starved}
	wholeFabric = &profile{kills: .5, looks: cutOff, network: true, cost: 5}
	blackout    = &profile{kills: .95, looks: poweredOff}

	switchProfiles = []*profile{deadSwitch, flakySwitch, {kills: .1, looks: cutOff, network: true, cost: 1}}
	nodeProfiles   = []*profile{
		lemon, brokenNode, badAdapter, blackHole,
		{kills: .12, looks: corrupted, cost: .5},
		{kills: .97, looks: swallowed, cost: .5},
		{kills: .95, looks: misconfigured, cost: 2},
	}
	serviceProfiles = []*profile{filesystem, wholeFabric, {kills: .04, looks: starved, cost: 1}}
	outageProfiles  = []*profile{blackout}
)

// mostProfiles is the length of the longest list of profiles.
const mostProfiles = 7

// spared is the evidence of a job that survived, as a log of odds.
func spared(kills float64) float64 { return math.Log1p(-kills) }

// struck is the evidence of a failure whose chance was usual without the fault,
// and which the fault causes with the chance caused.
func struck(o outcome, kills, caused, usual float64) float64 {
	return math.Log(escape(o, kills) + caused/usual)
}

// escape is the chance that a fault lets a job reach an end of its own. A job
// that failed may have done so before the fault could strike, so it clears the
// part less than a success does.
func escape(o outcome, kills float64) float64 {
	switch {
	case o == stopped:
		return max(1-kills, .2)
	case o.quick():
		return 1 - kills/4
	default:
		return 1 - kills*.7
	}
}

// evidence is what a failure says for the profile. blame scales the chance that
// the part caused it, by what the failure's own messages point at.
func (p *profile) evidence(f *failure, blame, usual float64) float64 {
	return struck(f.outcome, p.kills, p.kills*p.looks.of(f.outcome)*blame, usual)
}
