package record

import (
	"slices"
	"strings"

	"inquest/internal/model"
)

// Classify groups the reason for which a node in this state is out of service.
func (s NodeState) Classify(reason string) model.ReasonClass {
	phrases := strings.ToLower(strings.TrimSpace(reason))
	class := classOfPhrase(phrases)
	switch {
	case strings.Contains(phrases, "resumetimeout reached"):
		return model.ReasonResumeTimeout
	case failedToReturn(phrases):
		return model.ReasonNotResponding
	case class != model.ReasonOther:
		return class
	case s.PowerDown:
		return model.ReasonPowerSaving
	case s.Maintenance || s.Rebooting:
		return model.ReasonMaintenance
	case s.NotResponding && reason == "":
		return model.ReasonNotResponding
	default:
		return model.ReasonOther
	}
}

// Absence says why a node that is in service may still be off the network, or returns "".
func (s NodeState) Absence() model.ReasonClass {
	switch {
	case s.Asleep || s.PowerDown:
		return model.ReasonPowerSaving
	case s.Maintenance || s.RebootIssued:
		return model.ReasonMaintenance
	case s.NotResponding:
		return model.ReasonNotResponding
	default:
		return ""
	}
}

// failedToReturn reports whether the last reason that Slurm appended says that a
// planned reboot went wrong, whatever the node was taken out for.
func failedToReturn(reason string) bool {
	parts := strings.Split(reason, " : ")
	switch last := parts[len(parts)-1]; {
	case strings.HasPrefix(last, "reboot timed out"):
		return true
	case last == "not responding":
		// It stays silent after the timeout, or it died while its reboot waited for its jobs.
		return slices.Contains(parts, "reboot timed out") || len(parts) == 2 && (parts[0] == "reboot asap" || parts[0] == "reboot requested")
	default:
		return false
	}
}

// classOfPhrase knows the reasons that Slurm and NHC set. Slurm appends later
// reasons to the first, which is the one that took the node out.
func classOfPhrase(reason string) model.ReasonClass {
	begins := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.HasPrefix(reason, phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case begins("not responding", "no network address found"):
		return model.ReasonNotResponding
	case begins("node unexpectedly rebooted"):
		return model.ReasonRebooted
	case begins("prolog error", "prolog/epilog failure", "batch job complete failure", "job env setup error",
		"duplicate jobid", "slurmdspooldir is full", "job step not running"):
		return model.ReasonLaunch
	case begins("kill task failed", "epilog error", "switch_g_job_postfini failed"):
		return model.ReasonCleanup
	case begins("nhc:"):
		return model.ReasonHealthCheck
	case begins("low realmemory", "low cpus", "low socket", "low tmpdisk", "corespec differ"),
		begins("gres/") && strings.Contains(reason, " count "):
		return model.ReasonRegistration
	case begins("reboot asap", "reboot requested", "reboot issued", "reboot complete", "planned down"),
		reason == "reboot", reason == "rebooting", reason == "downtime":
		return model.ReasonMaintenance
	case begins("power_down_asap", "powered down"):
		return model.ReasonPowerSaving
	default:
		return model.ReasonOther
	}
}
