# The clients of shared filesystems, and local filesystems.

- id: node-lustre-evicted
  medium: node-log
  patterns:
    - '^kernel: Lustre(?:Error)?: .*This client was evicted by (?P<peer>[^\s;]+)'
    - '^kernel: Lustre(?:Error)?: .*: dirty page discard: '
  cause: filesystem
  explanation: a Lustre server evicted the node, which fails the reads and writes that were under way
  advice:
    - text: Resubmit the job, and check the files that it was writing.
  source: https://github.com/lustre/lustre-release/blob/master/lustre/ptlrpc/import.c
  examples:
    match:
      - 'kernel: LustreError: fs-OST0001-osc-ffff0000: This client was evicted by fs-OST0001; in progress operations using this service will fail.'
      - 'kernel: Lustre: 77:0:(llite_lib.c:3710:ll_dirty_page_discard_warn()) fs: dirty page discard: 10.0.0.9@o2ib:/fs/fid: [0x2:0x1:0x0]/ may get corrupted (rc -108)'

- id: node-lustre-lost
  medium: node-log
  patterns:
    - '^kernel: Lustre(?:Error)?: .*Connection to (?:service )?(?P<peer>\S+) .*was lost; in progress operations'
  cause: filesystem
  confidence: medium
  explanation: the node lost its connection to a Lustre server, which stalls I/O until it is back
  source: https://github.com/lustre/lustre-release/blob/master/lustre/ptlrpc/import.c
  examples:
    match:
      - 'kernel: Lustre: fs-MDT0000-mdc-ffff0000: Connection to fs-MDT0000 (at 10.0.0.9@tcp) was lost; in progress operations using this service will wait for recovery to complete'

- id: node-lustre-disconnected
  medium: node-log
  patterns:
    - '^kernel: Lustre(?:Error)?: \d+:\d+:\((?:file|vvp_io|llite_lib|dir|namei|lmv_obd|mdc_locks|mdc_request)\.c:\S+ .*(?:rc ?=? ?|error |: )-108\b'
    - '^kernel: Lustre(?:Error)?: .*@@@ IMP_INVALID '
    - '^kernel: Lustre(?:Error)?: .*Evicted from (?P<peer>\S+) \(at \S+\) after server handle changed'
    - '^kernel: Lustre(?:Error)?: .*Unable to mount .*(?:\(|rc = )-(?:5|19|108|110)\b'
  cause: filesystem
  confidence: medium
  explanation: the node has no working connection to a Lustre server, so calls on its files fail
  source: https://github.com/lustre/lustre-release/tree/master/lustre/llite
  examples:
    match:
      - 'kernel: LustreError: 77:0:(file.c:233:ll_close_inode_openhandle()) fs-clilmv-ffff0000: inode [0x2:0x1:0x0] mdc close failed: rc = -108'
      - 'kernel: LustreError: 77:0:(client.c:1229:ptlrpc_import_delay_req()) @@@ IMP_INVALID  req@ffff0000 x1/t0(0)'
      - 'kernel: LustreError: 77:0:(super25.c:187:lustre_fill_super()) llite: Unable to mount <unknown>: rc = -110'
    no_match:
      - 'kernel: LustreError: 77:0:(file.c:5187:ll_inode_revalidate_fini()) fs: revalidate FID [0x2:0x1:0x0] error: rc = -4'

- id: node-lustre-full
  medium: node-log
  patterns:
    - '^kernel: Lustre(?:Error)?: .*: operation (?:ost|mds)_\w+ to node \S+ failed: rc = -(?:28|122)\b'
  cause: disk-quota
  confidence: low
  explanation: a Lustre server refused a write from the node for lack of space or quota
  source: https://github.com/lustre/lustre-release/blob/master/lustre/ptlrpc/client.c
  examples:
    match:
      - 'kernel: LustreError: 11-0: fs-OST0001-osc-ffff0000: operation ost_write to node 10.0.0.9@o2ib failed: rc = -28'

- id: node-lustre-request
  medium: node-log
  patterns:
    - '^kernel: Lustre(?:Error)?: .*: operation \w+ to node (?P<peer>\S+) failed: rc = -(?:5|19|30|107|108|110)\b'
    - '^kernel: Lustre(?:Error)?: .*Request sent has (?:timed out|failed due to network error)'
    - '^kernel: Lustre(?:Error)?: .*### lock timed out \(enqueued at'
    - '^kernel: Lustre(?:Error)?: .*BAD (?:READ|WRITE) CHECKSUM'
  cause: filesystem
  confidence: low
  severity: warning
  explanation: a request from the node to a Lustre server failed or timed out; most are retried
  source: https://github.com/lustre/lustre-release/blob/master/lustre/ptlrpc/client.c
  examples:
    match:
      - 'kernel: LustreError: 11-0: fs-OST0001-osc-ffff0000: operation ost_read to node 10.0.0.9@o2ib failed: rc = -107'
      - 'kernel: Lustre: 77:0:(client.c:2295:ptlrpc_expire_one_request()) @@@ Request sent has timed out for slow reply: [sent 1/real 1]'
    no_match:
      - 'kernel: LustreError: 11-0: fs-MDT0000-mdc-ffff0000: operation mds_getxattr to node 10.0.0.9@o2ib failed: rc = -2'

- id: node-nfs-timeout
  medium: node-log
  patterns:
    - '^kernel: nfs\w*: server (?P<peer>\S+) not responding, timed out'
    - '^kernel: NFS: (?P<peer>\S+): lost \d+ locks'
  cause: filesystem
  explanation: an NFS server did not answer the node in time, and calls to it failed
  source: https://github.com/torvalds/linux/blob/v6.1/net/sunrpc/clnt.c
  examples:
    match:
      - 'kernel: nfs: server files1 not responding, timed out'

- id: node-nfs-stalled
  medium: node-log
  patterns:
    - '^kernel: (?:nfs\w*|lockd): server (?P<peer>\S+) not responding'
    - '^kernel: NFS: state manager.* failed on NFSv4 server (?P<peer>\S+)'
    - '^kernel: NFS: .*Lock reclaim failed!'
  cause: filesystem
  confidence: medium
  explanation: an NFS server stopped answering the node, which stalls I/O until it is back
  source: https://github.com/torvalds/linux/blob/v6.1/net/sunrpc/clnt.c
  examples:
    match:
      - 'kernel: nfs: server files1 not responding, still trying'

- id: node-gpfs-unmounted
  medium: node-log
  patterns:
    - '^(?:mmfs|gpfs|GPFS)\S*: .*Lost membership in cluster '
    - '^(?:mmfs|gpfs|GPFS)\S*: .*(?:[Tt]his node (?:is being|was|has been|will be) expelled|Error=MMFS_(?:SYSTEM_UNMOUNT|ABNORMAL_SHUTDOWN)|unmounted by the system with return code)'
    - '^(?:mmfs|gpfs|GPFS)\S*: .*(?:Shutting down abnormally|Error=MMFS_PHOENIX\b.*Reason code 668|Signal \d+ at location)'
    - '^kernel: GPFS Deadman Switch timer .*has expired'
  cause: filesystem
  explanation: the node left its GPFS cluster or lost a filesystem, so open files went stale; the network is one cause of that
  advice:
    - text: Resubmit the job, and check the files that it was writing.
  source: https://www.ibm.com/docs/en/storage-scale
  examples:
    match:
      - 'mmfs: [E] Lost membership in cluster gpfs.example. Unmounting file systems.'
      - 'mmfs: Shutting down abnormally due to error in /project/ts/fs/mmfs.C line 77 retCode 0, reasonCode 0'
      - 'mmfs: Error=MMFS_SYSTEM_UNMOUNT, ID=0xC954F85D, Tag=1: Unrecoverable file system operation error.'

- id: node-gpfs-stalled
  medium: node-log
  patterns:
    - '^(?:mmfs|gpfs|GPFS)\S*: .*(?:Disk lease period expired|Unable to contact any quorum nodes|Unable to contact enough other quorum nodes)'
    - '^(?:mmfs|gpfs|GPFS)\S*: .*(?:Failed to open \S+\.$|Remount failed for device|Error=MMFS_LONGDISKIO|Error=MMFS_DISKFAIL)'
  cause: filesystem
  confidence: medium
  explanation: the node lost touch with its GPFS cluster or its disks, which stalls I/O until it is back
  source: https://www.ibm.com/docs/en/storage-scale
  examples:
    match:
      - 'mmfs: [N] Disk lease period expired 0.010 seconds ago in cluster gpfs.example. Attempting to reacquire the lease.'
      - 'mmfs: [E] Unable to contact any quorum nodes during cluster probe.'

- id: node-ceph-lost
  medium: node-log
  patterns:
    - '^kernel: ceph: .*mds\d+ (?:hung|reconnect denied|session blocklisted|rejected session)'
  cause: filesystem
  confidence: medium
  explanation: the node lost its session with a Ceph metadata server
  source: https://github.com/torvalds/linux/blob/v6.1/fs/ceph/mds_client.c
  examples:
    match:
      - 'kernel: ceph: mds0 reconnect denied'

- id: node-local-filesystem
  medium: node-log
  patterns:
    - '^kernel: EXT4-fs \((?P<device>[\w-]+)\): Remounting filesystem read-only'
    - '^kernel: EXT4-fs error \(device (?P<device>[\w-]+)\)'
    - '^kernel: XFS \((?P<device>[\w-]+)\): .*(?:Shutting down filesystem|has been shut down due to log error)'
  unless:
    - '\((?:device )?loop\d' # a user's own image
  cause: filesystem
  confidence: medium
  explanation: a local filesystem of the node is damaged, or has shut down
  source: https://github.com/torvalds/linux/blob/v6.1/fs/ext4/super.c
  examples:
    match:
      - 'kernel: EXT4-fs (sda3): Remounting filesystem read-only'
      - 'kernel: XFS (dm-0): Filesystem has been shut down due to log error (0x2).'
    no_match:
      - 'kernel: EXT4-fs error (device loop2): ext4_lookup:1855: inode #2: comm ls: deleted inode referenced: 12'

- id: node-storage-restored
  medium: node-log
  patterns:
    - '^kernel: Lustre: .*Connection restored to '
    - '^(?:mmfs|gpfs|GPFS)\S*: .*(?:Disk lease reacquired|Remounted \S+)'
    - '^kernel: (?:nfs\w*|lockd): server (?P<peer>\S+) OK\b'
  role: harmless
  explanation: a file server answers the node again
  source: https://github.com/lustre/lustre-release/blob/master/lustre/ptlrpc/import.c
  examples:
    match:
      - 'kernel: Lustre: fs-OST0001-osc-ffff0000: Connection restored to 10.0.0.9@o2ib (at 10.0.0.9@o2ib)'
      - 'kernel: nfs: server files1 OK'
