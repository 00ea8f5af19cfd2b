package model

import (
	"fmt"
	"time"
)

// GUID identifies a switch or an adapter for good, whereas LIDs get reassigned.
type GUID uint64

func (g GUID) String() string { return fmt.Sprintf("0x%016x", uint64(g)) }

// FabricDevice is a switch or an adapter.
type FabricDevice struct {
	GUID   GUID
	Switch bool
	// Name is a switch's own name, or an adapter's on its host: "mlx5_0". It is
	// empty if the device gives only its maker's text, and need not be unique.
	Name string
	Host string // of an adapter, if it says
	LIDs []uint16
}

// FabricPort is one end of a link.
type FabricPort struct {
	Device GUID
	Number int
}

// FabricLink is a link that is up.
type FabricLink struct {
	Ends [2]FabricPort
	Rate string // as the tools print it: "4xHDR"
	Gbps int    // 0 if the rate is unknown
}

// FabricSurvey is all of the fabric that could be reached at one moment.
type FabricSurvey struct {
	At      time.Time
	Devices []FabricDevice
	Links   []FabricLink
	// Addresses gives the nodes that IP addresses belong to.
	Addresses map[string]string
}

// Counter is a port's error counter that points to its own link. Those for
// congestion, routing and other links' damage are not among them.
type Counter int

// The counters.
const (
	SymbolErrors Counter = iota
	ReceiveErrors
	LinkRecoveries
	IntegrityErrors
	LinkDrops
	CounterCount
)

// String returns the name that the InfiniBand specification gives the counter.
func (c Counter) String() string {
	return [CounterCount]string{
		"SymbolErrorCounter", "PortRcvErrors", "LinkErrorRecoveryCounter", "LocalLinkIntegrityErrors", "LinkDownedCounter",
	}[c]
}

// PortCounts is one port's counters.
type PortCounts struct {
	Values [CounterCount]uint64
	// Full marks those that have stopped at their maximum.
	Full [CounterCount]bool
}

// CounterReading is the counters of the ports of the last survey. A port that
// is in neither map either has no errors or, unless Complete, was passed over. It is never stored.
type CounterReading struct {
	Ports    map[FabricPort]PortCounts `json:"-"`
	Unread   map[FabricPort]bool       `json:"-"`
	Complete bool
}

// FabricSite is what the scheduler says of the hosts and switches.
type FabricSite struct {
	Nodes    []Node
	Switches []Switch
}

// LinkTrouble is what is wrong with a link.
type LinkTrouble string

// The troubles.
const (
	LinkDown     LinkTrouble = "down"
	LinkSlow     LinkTrouble = "degraded"
	LinkFlapping LinkTrouble = "flapping"
	LinkErrors   LinkTrouble = "errors"
	// LinkUnreadable is no fault: a full counter hides whether there is one.
	LinkUnreadable LinkTrouble = "saturated"
)

// FabricHealth is how the fabric stands.
type FabricHealth struct {
	Switches, Links int // all that are known
	LinksUp         int
	LostSwitches    []string
	Unhealthy       []UnhealthyLink
}

// UnhealthyLink is a link with a trouble.
type UnhealthyLink struct {
	Ends    [2]NamedPort
	Trouble LinkTrouble
}

// NamedPort is one end of a link, as people know it.
type NamedPort struct {
	Device, Port string
	// Growth is how much each counter grew in the last hour.
	Growth [CounterCount]uint64
}
