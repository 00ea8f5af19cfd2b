# Lustre, GPFS, NFS and failing hardware, as programs see them, and the I/O libraries on top.

- id: storage.stale-handle
  cause: filesystem
  explanation: "a file's handle went stale: the filesystem dropped this node, or another node removed the file"
  patterns:
    - '(?i)stale (?:NFS )?file handle'
    - '\bESTALE\b'
    - 'Veraltete Dateizugriffsnummer|Panne d''accès au fichier'
  unless:
    - '(?i)\bwarn|ignor'
  advice: &storage
    - text: Resubmit. If it happens again, tell the administrators the node, the time and {path|the path}.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'OSError: [Errno 116] Stale file handle'
    no_match:
      - 'WARNING: ignoring cache.db: Stale file handle'

- id: storage.evicted
  cause: filesystem
  explanation: the node lost its connection to the filesystem
  patterns:
    - '(?i)cannot send after transport endpoint shutdown'
    - '[''"/].*[Tt]ransport endpoint is not connected|Transport endpoint is not connected: [''"]?/'
    - 'This client was evicted by'
    - '(?:\] |: )Host is down: [''"]?/'
    - 'getcwd: .*Transport endpoint is not connected'
  unless:
    - '(?i)socket|\btcp|\bUCX|\bOFI|NCCL|gloo|shutdown\(|getpeername|\bwarn'
  advice: *storage
  source: https://github.com/lustre/lustre-release/blob/HEAD/lustre/ptlrpc/import.c
  examples:
    match:
      - "OSError: [Errno 108] Cannot send after transport endpoint shutdown: '/lustre/ana/run.h5'"
      - "ls: cannot access '/cvmfs/sw': Transport endpoint is not connected"
      - 'shell-init: error retrieving current directory: getcwd: cannot access parent directories: Transport endpoint is not connected'
    no_match:
      - 'shutdown(/tmp/rank3.sock): Transport endpoint is not connected'

- id: storage.disconnected
  cause: filesystem
  confidence: medium
  general: true
  blame: unknown
  explanation: a filesystem, or else a socket, lost its connection
  patterns:
    - '(?i)transport endpoint is not connected'
  unless:
    - '(?i)socket|\btcp|\bUCX|\bOFI|NCCL|gloo|shutdown|getpeername|\bwarn'
  advice:
    - text: Resubmit. If the quoted frame reads or writes a file, tell the administrators the path, the node and the time.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - 'OSError: [Errno 107] Transport endpoint is not connected'

- id: storage.io-error
  cause: filesystem
  explanation: reading or writing a file failed
  patterns:
    - '\[Errno (?:5|121)\]'
    - '(?::|-|=|\() ?[''"]?(?i:input/output error|remote I/O error)'
    - '(?i)(?:\] |: )(?:Structure needs cleaning|Communication error on send)'
    - 'forrtl: Input/output error'
    - '\bdisk I/O error|Eingabe-/Ausgabefehler|Erreur d''entrée/sortie|输入/输出错误'
    - '(?:error|errno)[ =:]+5\b.*Input/output error'
  unless:
    - '(?i)\bOFI\b|MPIDI|\bUCX|\buc[pt]_|\bibv_|\bfi_\w+|libfabric|NCCL|cxil?_|\bwarn|ignor|tty|/dev/|nvidia|stdin|standard input|\bread: read error|rtsp|https?://'
    - 'mount squashfs'
  advice: *storage
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/gnu/errlist.h
  examples:
    match:
      - "OSError: [Errno 5] Input/output error: '/gpfs/ana/shard7.tar'"
      - "cp: error reading 'mesh.h5': Input/output error"
    no_match:
      - 'UCX  ERROR ucp_ep_create failed: Input/output error'
      - 'nvidia-smi: Input/output error'

- id: storage.write-failed
  cause: disk-quota
  confidence: medium
  general: true
  blame: unknown
  explanation: a file could not be written, most often for lack of space
  patterns:
    - '(?i)\b(?:hwrite|fwrite|file write|write) (?:error|failed|failure)\b|\b(?:unable|failed) to write to (?:the )?(?:stream|disk|(?:output |temporary )?file)|\berror (?:while )?writing to (?:the )?(?:connection|disk|(?:output |temporary )?file)|\bshort write\b'
  unless:
    - '(?i)\bwarn|pipe|socket|connection re|stdout|standard output|gloo|\btcp|HYD|PMI|\bRDMA|permission|no such|read-only|bad file|serialize'
  advice:
    - text: Check your quota, and the free space where it writes.
      command: quota -s; df -h {dir|.}
  doubt:
    - text: 'If there is room, the filesystem may have failed: resubmit, and tell the administrators the path, the node and the time.'
  examples:
    match:
      - '[E::bgzf_flush] File write failed (wrong size)'
    no_match:
      - 'sort: write error: Broken pipe'

- id: storage.not-responding
  cause: filesystem
  confidence: medium
  explanation: a file server stopped answering
  patterns:
    - 'nfs: server \S+ not responding'
    - 'LustreError: '
    - 'GPFS: .*(?:unmounted|Lost membership)'
    - 'Lustre: .*(?:Connection to .* was lost|Request sent has (?:timed out|failed))'
    - 'mmfs\w*: .*(?:Error=MMFS_|[Ee]xpel)|is being expelled from'
    - 'beegfs.*(?:Communication error|Connect failed)'
  advice: *storage
  source: https://github.com/lustre/lustre-release/blob/HEAD/lustre/ptlrpc/import.c
  examples:
    match:
      - 'nfs: server home1 not responding, timed out'
    no_match:
      - 'nfs: server home1 OK'

- id: storage.no-locks
  cause: environment
  blame: unknown
  explanation: the filesystem refused to lock a file
  patterns:
    - '(?i)unable to (?:synchronously \w+ file \(unable to )?lock (?:the )?file'
    - 'No locks available'
    - 'File locking failed in ADIOI_\w*Set_?[lL]ock'
    - 'file locking disabled on this file system'
  advice:
    - text: Make sure that no other process has the file open. If the filesystem has no locks, tell HDF5 so.
      command: export HDF5_USE_FILE_LOCKING=FALSE
  source: https://github.com/HDFGroup/hdf5/blob/HEAD/src/H5FDsec2.c
  examples:
    match:
      - "BlockingIOError: [Errno 11] Unable to open file (unable to lock file, errno = 11, error message = 'Resource temporarily unavailable')"

- id: storage.damaged-input
  cause: app-error
  confidence: medium
  explanation: an input file is cut short, or not in the format expected
  patterns:
    - 'truncated file: eof = |file signature not found'
    - 'NetCDF: Unknown file format'
    - 'gzip: .*(?:unexpected end of file|not in gzip format|invalid compressed data)'
    - '\[E::\w+\] .*(?:[Tt]runcated|Read block operation failed)'
  advice:
    - text: Check that the step that wrote it finished, and that it was copied whole.
  source: https://github.com/GEOS-DEV/GEOS/issues/1724
  examples:
    match:
      - 'OSError: Unable to open file (truncated file: eof = 96, sblock->base_addr = 0, stored_eof = 2048)'

- id: storage.library
  cause: app-error
  confidence: low
  severity: warning
  context: below
  blame: unknown
  general: true
  explanation: HDF5 or NetCDF reported an error
  patterns:
    - 'HDF5-DIAG: Error detected in'
    - 'NetCDF: (?P<detail>HDF error|Variable not found|Index exceeds.*|Start\+count exceeds.*|Not a valid ID|Invalid .*)'
  unless:
    - '(?i)^\W*(?:fatal )?error\b'
  advice:
    - text: The last entry of its stack tells why. Check also your quota.
  source: https://github.com/GEOS-DEV/GEOS/issues/1724
  examples:
    match:
      - 'HDF5-DIAG: Error detected in HDF5 (1.14.3) thread 0:'
    no_match:
      - 'Error in get_var: NetCDF: Index exceeds dimension bound'

- id: hardware.memory
  cause: hardware
  severity: fatal
  explanation: the node's memory or processor had an uncorrectable error
  patterns:
    - 'BUS_MCEERR_A[RO]'
    - '(?i)hardware memory (?:corruption|error consumed)'
    - 'Uncorrected hardware memory error'
    - 'Machine Check Exception'
    - 'Memory page has hardware error'
    - 'EDAC \w+: \d+ UE '
    - '(?i)uncorrect(?:able|ed) (?:ECC |DRAM |DIMM )?memory (?:error|read)|Uncorrectable ECC.*DIMM'
    - '\[Hardware Error\]: .*(?:severity: fatal|Processor context corrupt|Uncorrected|System Fatal)'
    - 'Memory failure: 0x\w+: '
    - 'Kernel panic - not syncing: .*(?:[Mm]achine check|hardware error)'
    - 'PCIe Bus Error: severity=Uncorrect'
  unless:
    - '(?i)\bGPU|CUDA'
  advice:
    - text: Resubmit on other nodes, and tell the administrators which node it was.
  source: https://github.com/torvalds/linux/blob/v6.1/mm/memory-failure.c
  examples:
    match:
      - 'MCE: Killing solver:4410 due to hardware memory corruption fault at 7f21a000'
    no_match:
      - 'GPU 0: uncorrectable ECC memory error count 0'
