# Open MPI and its launchers, ORTE and PRRTE. A help message is known by one of its lines.

- id: openmpi.rank-crashed
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: a rank crashed
  patterns:
    - 'noticed that process rank (?P<rank>\d+) with PID \d+ on node (?P<node>\S+) exited on signal (?:7|8|11)\b(?: \((?P<detail>[^)]+))?'
  advice:
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'mpirun noticed that process rank 3 with PID 4410 on node n02 exited on signal 11 (Segmentation fault).'
    no_match:
      - 'mpirun noticed that process rank 3 with PID 4410 on node n02 exited on signal 9 (Killed).'

- id: openmpi.rank-killed
  role: aftermath
  severity: fatal
  explanation: a rank was killed, and the output does not say by whom
  patterns:
    - 'noticed that process rank (?P<rank>\d+) with PID \d+ on node (?P<node>\S+) exited on signal (?:9|15)\b'
  advice:
    - text: The usual sender is the kernel, when memory runs out. Compare the job's peak memory with its request.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'mpirun noticed that process rank 3 with PID 4410 on node n02 exited on signal 9 (Killed).'

- id: openmpi.teardown
  role: aftermath
  explanation: a rank failed, and Open MPI ended the others
  patterns:
    - 'Primary job +terminated normally, but'
    - 'detected that one or more processes exited with non-zero status'
    - 'has exited due to process rank (?P<rank>\d+) with PID'
    - '\*\*\* Process received signal \*\*\*'
    - 'MPI_ERRORS_ARE_FATAL \(processes in this communicator will now abort'
    - '\*\*\* An error occurred in MPI_'
    - '(?:mpirun|mpiexec|prterun): (?:Forwarding signal|killing job|abort is already in progress)'
    - '^Exit code: +(?P<exit>[1-9]\d*)$'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'Primary job  terminated normally, but 1 process returned'
      - '  Exit code:    2'

- id: openmpi.abort
  cause: app-error
  role: aftermath
  confidence: medium
  severity: fatal
  context: above
  blame: unknown
  explanation: the program called MPI_Abort
  patterns:
    - 'MPI_ABORT was invoked on rank (?P<rank>\d+)'
    - 'help-mpi-api\.txt / mpi-abort'
  advice:
    - text: The program gave up by itself. Its reason is usually printed just before, or in its own log.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/ompi/mpi/help-mpi-api.txt
  examples:
    match:
      - 'MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD'

- id: openmpi.no-executable
  cause: environment
  severity: fatal
  explanation: mpirun could not find or run the program
  patterns:
    - 'was unable to (?:find the specified executable file|launch the specified application as it could not)'
  advice:
    - text: Check the program's path, that it is executable, and that it exists on every node.
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'mpirun was unable to launch the specified application as it could not access'

- id: openmpi.as-root
  cause: environment
  severity: fatal
  explanation: mpirun refuses to run as root, as in a container that maps the user to root
  patterns:
    - 'has detected an attempt to run as root'
  advice:
    - text: Run as an ordinary user, or pass --allow-run-as-root.
  source: https://docs.open-mpi.org/en/main/man-openmpi/man1/mpirun.1.html
  examples:
    match:
      - 'mpirun has detected an attempt to run as root.'

- id: openmpi.system-limit
  cause: resource-limit
  severity: fatal
  explanation: mpirun reached a limit on files or processes
  patterns:
    - 'system limit exceeded on number of'
    - 'The system limit on number of (?:pipes|children|files|network connections)'
  advice:
    - text: Raise the limits on open files and processes.
      command: ulimit -n -u
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'Error: system limit exceeded on number of pipes that can be open'

- id: openmpi.timeout
  cause: time-limit
  role: ending
  explanation: mpirun ended the program at the limit set with --timeout
  patterns:
    - 'The user-provided time limit for job execution has been'
  advice:
    - text: Raise or remove --timeout and MPIEXEC_TIMEOUT.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/tools/orterun/help-orterun.txt
  examples:
    match:
      - 'The user-provided time limit for job execution has been reached:'

- id: openmpi.slots
  cause: launch
  blame: user
  severity: fatal
  explanation: mpirun was asked for more ranks or cores than the job has
  patterns:
    - 'There are not enough slots available in the system'
    - 'All nodes which are allocated for this job are already filled'
    - 'A request was made to bind to that would result in binding more'
    - 'Your job has requested (?:more (?:processes|cpus)|a conflicting number of processes)'
    - 'Some of the requested hosts are not included in the current allocation'
    - 'There are no allocated resources for the application'
    - 'While computing bindings, we found no available cpus'
    - 'Your job failed to map'
  advice:
    - text: Ask the scheduler for as many tasks as mpirun starts, or leave out -np so that it follows the allocation.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/mca/rmaps/base/help-orte-rmaps-base.txt
  examples:
    match:
      - 'There are not enough slots available in the system to satisfy the 64'

- id: openmpi.daemon-launch
  cause: comm-setup
  confidence: medium
  severity: fatal
  explanation: Open MPI could not start its daemons on the other nodes
  patterns:
    - '(?:ORTE|PRTE) was unable to reliably start one or more daemons'
    - '(?:ORTE|PRTE) daemon has unexpectedly failed after launch'
    - 'A daemon (?:\(pid \S+ )?died unexpectedly'
    - '(?:ORTE|PRTE) (?:does not know how to route a message|is unable to establish a communication connection)'
    - 'process starter for Open ?MPI was unable to locate'
    - 'The value of the MCA parameter "plm_(?:rsh|ssh)_agent" was set to a path'
    - 'No available launching agents were found'
    - '(?:ORTE|PRTE) .*FORCE-TERMINATE AT|An internal error has occurred in (?:ORTE|PRTE)'
    - '(?:orted|prted): (?:command )?not found'
    - 'was unable to start the specified application as it encountered'
    - 'A hostfile was provided that contains at least one node not|Open RTE was unable to open the hostfile'
    - 'No sockets were able to be opened on the available protocols|A process or daemon was unable to complete a TCP connection'
  advice:
    - text: Check that every node finds the same Open MPI, and that the nodes can reach each other.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/mca/errmgr/base/help-errmgr-base.txt
  examples:
    match:
      - 'ORTE was unable to reliably start one or more daemons.'

- id: openmpi.daemon-lost
  cause: node-failure
  role: witness
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: 'Open MPI lost contact with a node: it failed, or the daemon there was killed'
  patterns:
    - '(?:ORTE|PRTE) has lost communication with (?:a remote|its) daemon'
  advice:
    - text: Resubmit. If it happens again on the same node, tell the administrators.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/mca/errmgr/base/help-errmgr-base.txt
  examples:
    match:
      - 'ORTE has lost communication with a remote daemon.'

- id: openmpi.remote-daemon
  cause: node-failure
  role: harmless
  explanation: the node whose daemon was lost
  patterns:
    - '^Remote daemon: \S+ on node (?P<peer>\S+)'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/mca/errmgr/base/help-errmgr-base.txt
  examples:
    match:
      - '  Remote daemon: [[4410,0],3] on node n04'

- id: openmpi.no-pmi
  cause: comm-setup
  severity: fatal
  explanation: this Open MPI cannot use the launcher's PMI
  patterns:
    - 'The application appears to have been direct launched using'
    - 'OMPI was not built with SLURM''s PMI support'
    - 'PMI2?(?:_Init)? failed to in\w*tialize'
    - 'No PMIx server was reachable, but a PMI1/2 was detected'
  advice:
    - text: Start it with mpirun, or choose a PMI that both sides have.
      command: srun --mpi=list
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/mca/ess/base/help-ess-base.txt
  examples:
    match:
      - 'The application appears to have been direct launched using "srun",'

- id: openmpi.init
  cause: comm-setup
  confidence: medium
  severity: fatal
  explanation: Open MPI could not start
  patterns:
    - 'It looks like (?:MPI_INIT|orte_init|opal_init|prte_init|MPI runtime init) failed for some reason'
    - '\*\*\* An error occurred in MPI_Init'
    - 'Local abort before MPI_INIT completed'
    - 'No components were able to be opened in the \w+ framework'
    - 'PML \w+ cannot be selected'
    - 'selected pml \w+, but peer .* selected pml'
    - 'A system call failed during (?:\w+ )?shared memory (?:BTL )?initialization'
    - 'Open MPI detected a mismatch in versions'
    - 'Open MPI does not support recursive calls of'
    - 'help-mpi-runtime\.txt / mpi_init:startup'
  advice:
    - text: Run it with the Open MPI that it was built with, and check that this has the transports that you select.
      command: ompi_info
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/ompi/runtime/help-mpi-runtime.txt
  examples:
    match:
      - 'It looks like MPI_INIT failed for some reason; your parallel process is'

- id: openmpi.missing-component
  cause: comm-setup
  confidence: medium
  severity: warning
  explanation: a component that was asked for is not in this Open MPI
  patterns:
    - 'A requested component was not found, or was unable to be opened'
  advice:
    - text: Check --mca options and OMPI_MCA_ variables against what is installed.
      command: ompi_info
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/base/help-mca-base.txt
  examples:
    match:
      - 'A requested component was not found, or was unable to be opened.  This'

- id: openmpi.unreachable
  cause: comm-setup
  explanation: some ranks have no transport in common
  patterns:
    - 'At least one pair of MPI processes are unable to reach each other'
    - 'MPI_INIT has failed because at least one MPI process is unreachable'
    - 'Open MPI failed to TCP connect to a peer MPI process'
    - 'Open MPI (?:detected an inbound MPI TCP connection request|accepted a TCP connection from what appears)'
    - 'btl_tcp_endpoint.*(?:connect\(\) to \S+ failed|received unexpected process identifier)'
  advice:
    - text: Check the btl and pml settings. With several networks, name the one to use.
      command: mpirun --mca btl_tcp_if_include INTERFACE
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/tcp/help-mpi-btl-tcp.txt
  examples:
    match:
      - 'At least one pair of MPI processes are unable to reach each other for'

- id: openmpi.misuse
  cause: app-error
  severity: fatal
  explanation: the program called MPI wrongly
  patterns:
    - '(?:^|\*\*\* )(?P<detail>MPI_ERR_(?:TRUNCATE|RANK|COUNT|TYPE|TAG|COMM|BUFFER|ROOT|OP|ARG|REQUEST|GROUP|DIMS|TOPOLOGY|WIN|DISP|RMA_\w+)\b.*)'
    - '\*\*\* The MPI_\w+(?:\(\))? function was called (?:before MPI_INIT|after MPI_FINALIZE)'
  advice:
    - text: Check the arguments of the call that is named, and that the program was built with the MPI that runs it.
  source: https://github.com/open-mpi/ompi/blob/HEAD/ompi/errhandler/errcode.c
  examples:
    match:
      - '[n01:04410] *** MPI_ERR_TRUNCATE: message truncated'

- id: openmpi.internal
  cause: comm-library
  role: witness
  confidence: low
  explanation: Open MPI met an internal error
  patterns:
    - '\*\*\* MPI_ERR_(?:INTERN|OTHER|UNKNOWN)\b'
  advice:
    - text: Try another transport or a newer Open MPI.
  source: https://github.com/open-mpi/ompi/blob/HEAD/ompi/errhandler/errcode.c
  examples:
    match:
      - '[n01:04410] *** MPI_ERR_INTERN: internal error'

- id: openmpi.peer-gone
  cause: unknown
  role: witness
  explanation: a peer of this rank went away
  patterns:
    - 'An MPI communication peer process has unexpectedly disconnected'
    - '(?:btl_tcp|oob_tcp|oob-tcp).*(?:readv?|recv|writev)\S* (?:failed|error)'
  unless:
    - 'Connection timed out|No route to host'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/tcp/help-mpi-btl-tcp.txt
  examples:
    match:
      - 'An MPI communication peer process has unexpectedly disconnected.  This'

- id: openmpi.tcp-lost
  cause: fabric
  role: witness
  confidence: medium
  explanation: an open TCP connection to a peer stopped carrying data
  patterns:
    - 'btl_tcp.*(?:readv|writev) (?:failed|error).*(?:Connection timed out|No route to host)'
  advice:
    - text: Resubmit, and tell the administrators which nodes the job ran on.
  source: https://github.com/open-mpi/ompi/blob/HEAD/opal/mca/btl/tcp/btl_tcp_frag.c
  examples:
    match:
      - '[n3][[4411,1],2][btl_tcp_frag.c:230:mca_btl_tcp_frag_recv] mca_btl_tcp_frag_recv: readv failed: Connection timed out (110)'
    no_match:
      - '[n3][[4411,1],2][btl_tcp_frag.c:230:mca_btl_tcp_frag_recv] mca_btl_tcp_frag_recv: readv failed: Connection reset by peer (104)'

- id: openmpi.cma
  cause: comm-library
  severity: warning
  confidence: low
  explanation: a single-copy transfer between ranks was refused, as happens in containers
  patterns:
    - 'Read -1, expected \d+, errno = (?:1|38)$'
  advice:
    - text: Turn single-copy transfers off. In Open MPI 5 the setting is OMPI_MCA_smsc=^cma.
      command: export OMPI_MCA_btl_vader_single_copy_mechanism=none
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/vader/btl_vader_get.c
  examples:
    match:
      - '[n01:04410] Read -1, expected 65536, errno = 1'
    no_match:
      - '[n01:04410] Read -1, expected 65536, errno = 14'

- id: openmpi.shared-memory-full
  cause: disk-quota
  blame: unknown
  explanation: there is no room for Open MPI's shared-memory file
  patterns:
    - 'It appears as if there is not enough space for'
  advice:
    - text: Free /dev/shm and /tmp on the node, or point TMPDIR at a larger directory.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/shmem/mmap/help-opal-shmem-mmap.txt
  examples:
    match:
      - 'It appears as if there is not enough space for /tmp/ompi.n01/shared_mem_pool (the shared-memory backing'

- id: openmpi.peer-host
  cause: fabric
  role: harmless
  explanation: the peer that did not answer
  patterns:
    - '^Peer host:\s+(?P<peer>\S+)'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/openib/help-mpi-btl-openib.txt
  examples:
    match:
      - '  Peer host:    n04'

- id: openmpi.openib-warning
  role: harmless
  explanation: Open MPI passed over a network device, and used another
  patterns:
    - 'There was an error initializing an OpenFabrics device'
    - 'By default, for Open MPI 4\.0 and later, infiniband ports'
    - 'No preset parameters were found for the device'
    - 'No OpenFabrics connection schemes reported that they were able'
    - 'There is at least (?:one )?non-excluded one OpenFabrics device found'
    - 'A high-performance Open MPI point-to-point messaging module'
    - 'There are more than one active ports on host'
    - 'It appears that your OpenFabrics subsystem is configured to only'
    - 'error obtaining device attributes for|ibv_exp_query_device: invalid comp_mask'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/openib/help-mpi-btl-openib.txt
  examples:
    match:
      - 'WARNING: There was an error initializing an OpenFabrics device.'
      - '[n01][[62851,1],3][btl_openib_component.c:1671:init_one_device] error obtaining device attributes for mlx4_0 errno says Success'

- id: openmpi.notice
  role: harmless
  explanation: Open MPI printed a notice that healthy jobs print too
  patterns:
    - 'more process(?:es)? ha(?:s|ve) sent help message'
    - 'Set MCA parameter "orte_base_help_aggregate"'
    - 'component_(?:repository_open|find): unable to open .*ignored'
    - 'A process has executed an operation involving a call'
    - 'Linux kernel (?:CMA|knem) support was requested via the'
    - 'Open MPI failed to open the /dev/knem device'
    - 'Open MPI will create a shared memory backing file in a'
    - 'The library attempted to open the following supporting CUDA libraries'
    - '^libcuda\.(?:so\.1|dylib): cannot open shared object'
    - '^/usr/lib64/libcuda\.\S+: cannot open shared object'
    - 'Open MPI tried to bind a process but failed|^Error message: +failed to bind memory'
    - 'OFI driver detected multiple equidistant NICs'
    - 'WARNING: (?:a request was made to bind|Could not generate an xpmem|The default btl_vader_single_copy)'
    - 'PMIx was unable to find a usable compression library'
    - 'hwloc\S* .*(?:has encountered what looks like an error|received invalid information)'
    - 'Invalid MIT-MAGIC-COOKIE-1 key|^No protocol specified$|Authorization required, but no authorization protocol'
  unless:
    - 'mpi-abort|mpi_errors_are_fatal|mpi_init:startup'
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/orte/util/show_help.c
  examples:
    match:
      - '[n01:04410] 63 more processes have sent help message help-mpi-btl-openib.txt / error in device init'
    no_match:
      - '[n01:04410] 11 more processes have sent help message help-mpi-api.txt / mpi-abort'

- id: pmix.error
  cause: comm-setup
  severity: warning
  confidence: low
  explanation: PMIx reported an error
  patterns:
    - '(?:PMIX ERROR|OPAL ERROR|ORTE_ERROR_LOG|PRTE ERROR): (?P<detail>[\w -]+) in file'
  advice:
    - text: If it names a gds component, try the plain one.
      command: export PMIX_MCA_gds=hash
  source: https://github.com/openpmix/openpmix/blob/HEAD/src/util/pmix_error.h
  examples:
    match:
      - '[n01:04410] PMIX ERROR: ERROR in file gds_ds12_lock_pthread.c at line 168'

- id: pmix.init
  cause: comm-setup
  explanation: a rank could not reach the launcher through PMI
  patterns:
    - 'PMI[x2]?_Init(?:\(\))? (?:failed|returned -?[1-9])'
    - '_pmi_(?:\w+_)?init:.*(?:failed|returned -1)'
    - '(?i)PMIx?\w* (?:version|server).* (?:mismatch|incompatible|not compatible)'
    - 'PMI2?_(?:KVS_\w+|Job_GetId|Barrier) (?:failed|returned -?[1-9])'
    - '(?i)\bPMIx?2?\w*(?:_init|_initialized)\b.{0,40}(?:error|unreach|not found|failure)'
    - 'Unable to (?:open PMI connection|initialize PMI)|PMI (?:environment|runtime) (?:is )?not (?:set|found)'
    - 'srun: error: PMK_KVS_Barrier duplicate request|Runtime environment uses unsupported PMI version'
    - '(?i)OMPI was not built with \w+''s PMI|Internal error: ALPS'
  advice:
    - text: Use the launcher and the PMI version that this MPI was built for.
  source: https://github.com/openpmix/openpmix/blob/HEAD/src/client/pmix_client.c
  examples:
    match:
      - 'MPID_Init(461).......: PMI2_Init failed: 1'

- id: openmpi.ofi-call
  cause: comm-setup
  severity: warning
  explanation: Open MPI could not open a network through libfabric
  patterns:
    - 'Open MPI failed an OFI Libfabric library call'
    - 'Failed to modify (?:UD )?QP to (?:INIT|RTR|RTS)'
  advice:
    - text: On InfiniBand, keep Open MPI away from libfabric.
      command: export OMPI_MCA_mtl=^ofi OMPI_MCA_btl=^ofi
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/ompi/mca/mtl/ofi/help-mtl-ofi.txt
  examples:
    match:
      - 'Open MPI failed an OFI Libfabric library call (fi_endpoint).  This is highly'

- id: openmpi.bad-buffer
  cause: comm-library
  explanation: Open MPI could not copy a buffer between ranks
  patterns:
    - '(?:Read|Wrote) -1, expected \d+, errno = (?:14|22)$'
  advice:
    - text: Check the buffer and its count. A GPU's buffer needs an Open MPI that is built for GPUs.
  source: https://github.com/ROCm/rocHPL/issues/14
  examples:
    match:
      - '[n01:04410] Read -1, expected 549888, errno = 14'

- id: openmpi.launcher-crashed
  cause: comm-library
  severity: fatal
  explanation: Open MPI's own launcher crashed
  patterns:
    - 'Error in .(?:\S*/)?(?:orted|prted|orterun|mpirun)'': '
  advice:
    - text: Try a newer Open MPI, or the scheduler's launcher.
  source: https://github.com/open-mpi/ompi/issues/1215
  examples:
    match:
      - "*** Error in `orted': double free or corruption (out): 0x0000000000dc9c60 ***"

- id: openmpi.component-error
  cause: comm-library
  role: witness
  confidence: medium
  general: true
  explanation: a component of Open MPI reported an error
  patterns:
    - '\[(?:btl|mtl|pml|osc|coll)_\w+\.[ch]:\d+:\w+\] (?P<detail>.*(?:error|fail).*)'
    - '^(?:\S*/)?(?:btl|mtl|pml|osc|coll|common)_\w+\.[ch]:\d+:? +(?:- )?(?:Error|FATAL)\b:? ?(?P<detail>.*)'
    - 'The call to cu\w+ failed\. This is an unrecoverable error'
  advice:
    - text: Try another transport, or a newer Open MPI.
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/base/btl_base_error.h
  examples:
    match:
      - '[n01:04410] osc_ucx_component.c:510  Error: failed to pack rkey'
