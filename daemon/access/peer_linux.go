package access

import (
	"net"
	"net/netip"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

func socketPeerUID(fd int) (uint32, error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return credentials.Uid, nil
}

// loopbackPeerUID finds the owner of the client's socket in the kernel's tables.
func loopbackPeerUID(server, client netip.AddrPort) (uint32, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	is := func(a netip.AddrPort, ip net.IP, port uint64) bool {
		return port == uint64(a.Port()) && ip.Equal(a.Addr().AsSlice())
	}
	for _, table := range []func() (procfs.NetTCP, error){proc.NetTCP, proc.NetTCP6} { //nolint:staticcheck // netlink would need a library of its own for this one look-up
		sockets, _ := table() // a kernel may lack either
		for _, s := range sockets {
			// Only an established socket counts: one that is closing is listed as root's.
			if s.St == unix.BPF_TCP_ESTABLISHED && s.Inode != 0 && is(client, s.LocalAddr, s.LocalPort) && is(server, s.RemAddr, s.RemPort) {
				return uint32(s.UID), nil
			}
		}
	}
	return 0, errNotLocal
}
