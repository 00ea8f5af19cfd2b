# MPICH and its launcher Hydra, and what Intel MPI, Cray MPICH and MVAPICH inherit from them.

- id: mpich.init
  cause: comm-setup
  confidence: medium
  severity: fatal
  explanation: MPI could not start
  patterns:
    - 'Fatal error in (?:P?MPI|internal)_Init'
    - 'MPI(?:R|I|D)_Init(?:_thread)?\(\d+\)\.*: '
  advice:
    - text: The last line of the error stack tells why. Run it with the MPI that it was built with.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'Abort(1090831) on node 0 (rank 0 in comm 0): Fatal error in PMPI_Init: Other MPI error, error stack:'

- id: mpich.misuse
  cause: app-error
  severity: fatal
  explanation: the program called MPI wrongly
  patterns:
    - 'Fatal error in \w+: (?P<detail>Message truncated|Invalid (?:rank|count|communicator|datatype|tag|buffer pointer|root|argument|MPI_\w+|group|displacement\w*|topology))'
    - 'Message (?:from rank \d+ and tag \d+ )?truncated; \d+ bytes received'
    - 'Attempting to use an MPI routine (?:\(\w+\) )?(?:before initializing|after finalizing)'
    - 'memcpy arguments alias each other|Buffers must not be aliased'
  advice:
    - text: Check the arguments of the call that is named, and that the program was built with the MPI that runs it.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'Fatal error in PMPI_Recv: Message truncated, error stack:'
    no_match:
      - 'Fatal error in PMPI_Wait: Other MPI error, error stack:'

- id: mpich.communicators
  cause: comm-library
  explanation: MPI ran out of communicators
  patterns:
    - 'Too many communicators'
    - 'Cannot allocate context ID because of fragmentation'
  advice:
    - text: Free communicators, windows and files that are no longer needed, with MPI_Comm_free and its kin.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'MPIR_Get_contextid_sparse_group(591): Too many communicators (0/2048 free on this process; ignore_id=0)'

- id: mpich.memory
  cause: memory-exhausted
  overflow: comm-library
  explanation: MPI could not allocate memory
  patterns:
    - 'Out of memory \(unable to allocate (?:(?P<bytes>-?\d+) bytes|a )'
    - 'Unable to allocate (?P<bytes>-?\d+) bytes of memory for .*probably out of memory'
  advice:
    - text: Ask for more memory, or run fewer ranks on each node.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'MPIDI_CH3U_Receive_data_unexpected(253): Out of memory (unable to allocate -1610612736 bytes)'

- id: mpich.requests
  cause: comm-library
  explanation: MPI ran out of room for pending messages
  patterns:
    - 'Failed to allocate memory for an unexpected message'
    - 'failure occurred while allocating memory for a request object'
    - 'too many outstanding nonblocking collectives'
  advice:
    - text: Complete requests as you go, and keep senders from running far ahead of receivers.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'Failed to allocate memory for an unexpected message. 261895 unexpected messages queued.'

- id: mpich.assertion
  cause: comm-library
  severity: fatal
  explanation: an assertion failed inside the MPI library
  patterns:
    - 'Assertion failed in file (?P<detail>\S+) at line \d+'
  advice:
    - text: Keep single transfers under 2 GiB, or try a newer MPI.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/util/mpir_assert.c
  examples:
    match:
      - '[14] Assertion failed in file ../../segment.c at line 669: cur_elmp->curcount >= 0'

- id: mpich.shared-memory
  cause: comm-library
  explanation: MPI could not move data between ranks on one node
  patterns:
    - 'process_vm_readv(?:\(\))?:? (?:failed|Operation not permitted|Bad address)'
    - 'unable to (?:allocate|attach to) shared memory'
  advice:
    - text: In a container, the ranks must share their namespaces and /dev/shm. Otherwise check the buffer and its count.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'MPIDI_CMA_copy(88): process_vm_readv failed (errno 1)'

- id: mpich.failed
  role: aftermath
  explanation: an MPI call failed
  patterns:
    - 'MPICH (?:ERROR|Notice) \[Rank (?P<rank>\d+)\] \[job id [^\]]*\] \[(?P<time>[^\]]*)\] (?:\[[^\]]*\] )?\[(?P<node>[^\]]+)\]'
    - 'internal ABORT - process'
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'MPICH ERROR [Rank 88] [job id 4101.0] [Mon Mar  2 10:02:44 2026] [nid001012] - Abort(70878223) (rank 88 in comm 0)'

- id: mpich.abort
  cause: app-error
  role: aftermath
  confidence: medium
  severity: fatal
  context: above
  blame: unknown
  explanation: the program called MPI_Abort
  patterns:
    - 'application called MPI_Abort\(.*\) - process (?P<rank>\d+)'
  advice:
    - text: The program gave up by itself. Its reason is usually printed just before, or in its own log.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/init/init_impl.c
  examples:
    match:
      - 'application called MPI_Abort(MPI_COMM_WORLD, 1) - process 3'

- id: hydra.bad-termination
  role: aftermath
  explanation: a rank ended abnormally, and the output does not say why
  patterns:
    - 'BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES'
    - '(?:RANK (?P<rank>\d+) )?PID \d+ RUNNING AT (?P<node>\S+)'
    - 'YOUR APPLICATION TERMINATED WITH THE EXIT STRING: (?:Hangup|Terminated|Interrupt)'
  source: https://github.com/pmodels/mpich/blob/HEAD/src/pm/hydra/mpiexec/pmiserv_cb.c
  examples:
    match:
      - '=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES'

- id: hydra.teardown
  role: aftermath
  explanation: the launcher lost a rank or a proxy, and ended the others
  patterns:
    - 'assert \(!closed\) failed'
    - '(?:HYD[A-Z]*_\w+|main|control_cb|wait_proxies_to_terminate) \(\S+:\d+\): .*(?:error waiting for|callback returned error|returned error waiting|terminated badly|write error|unable to (?:write|send)|exited with status|was killed by signal)'
    - 'PMIU_write error|write_line error'
  source: https://github.com/pmodels/mpich/blob/HEAD/src/pm/hydra/mpiexec/pmiserv_cb.c
  examples:
    match:
      - '[proxy:0:1@n02] HYD_pmcd_pmip_control_cmd_cb (pm/pmiserv/pmip_cb.c:878): assert (!closed) failed'

- id: hydra.no-executable
  cause: environment
  severity: fatal
  explanation: the launcher could not run the program
  patterns:
    - 'execvp error on file (?P<detail>.+)'
  advice:
    - text: Check the program's path, that it is executable, and that it exists on every node.
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/pmodels/mpich/blob/HEAD/src/pm/hydra/lib/utils/launch.c
  examples:
    match:
      - '[proxy:0:0@n01] HYDU_create_process (utils/launch/launch.c:74): execvp error on file ./solver (No such file or directory)'

- id: hydra.bootstrap
  cause: comm-setup
  confidence: medium
  severity: fatal
  explanation: the launcher could not start its proxies on the other nodes
  patterns:
    - '[Uu]nable to run b?strap_proxy|[Uu]nable to run hydra_bstrap_proxy'
    - 'error setting up the boo?t?strap proxies'
    - 'HYDU_sock_connect .*unable to (?:connect from|get host address)'
    - 'unable to connect to server \S+ at port'
    - 'HYD\w+ \(\S+\): (?:unable to open host file|error parsing hostfile|no appropriate launcher|unable to find interface|unrecognized argument)'
  advice:
    - text: Let it start them through the scheduler, with I_MPI_HYDRA_BOOTSTRAP or HYDRA_LAUNCHER, and check that the nodes resolve each other's names.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/pm/hydra/lib/utils/sock.c
  examples:
    match:
      - '[mpiexec@n01] check_exit_codes (hydra_demux_poll.c:117): unable to run bstrap_proxy on n02 (pid 4410, exit code 256)'

- id: hydra.timeout
  cause: time-limit
  role: ending
  explanation: mpiexec ended the program at its own time limit
  patterns:
    - 'APPLICATION TIMED OUT'
  advice:
    - text: Raise or unset MPIEXEC_TIMEOUT, or I_MPI_JOB_TIMEOUT.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/pm/hydra/mpiexec/pmiserv_pmci.c
  examples:
    match:
      - '[mpiexec@n01] APPLICATION TIMED OUT, TIMEOUT = 600s'

- id: mpich.ofi-setup
  cause: comm-setup
  severity: fatal
  explanation: MPI could not open a network through libfabric
  patterns:
    - 'OFI (?:fi_open domain|fi_getinfo\(\)|getinfo\(\)|addrinfo\(\)|endpoint open|EP enable|fi_fabric\(\)|fabric\(\)|address vector open|get address vector map|event queue create|call \w+) failed'
    - 'No valid libfabric provider'
    - 'OFI has a different number of nics'
  unless:
    - 'OFI call (?:t?send|t?recv|t?inject)'
  advice:
    - text: See which providers work on the node, and choose one with FI_PROVIDER.
      command: fi_info -l
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpid/ch4/netmod/ofi/errnames.txt
  examples:
    match:
      - 'MPIDI_OFI_mpi_init_hook(1126): OFI addrinfo() failed (ofi_init.c:1126:MPIDI_OFI_mpi_init_hook:No data available)'
    no_match:
      - 'OFI call tsend failed (default nic=cxi0: No such device)'

- id: mpich.ofi-transfer
  cause: comm-library
  role: witness
  confidence: low
  explanation: a transfer through libfabric failed
  patterns:
    - 'OFI (?:poll|tagged \w+|\w+ handler|rdma \w+|memory registration|send|inject) failed'
    - 'ucx function returned with failed status'
  advice:
    - text: Look first for a rank that died. If none did, run again with libfabric's warnings on.
      command: export FI_LOG_LEVEL=warn
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpid/ch4/netmod/ofi/errnames.txt
  examples:
    match:
      - 'MPIDI_OFI_handle_cq_error(1042): OFI poll failed (ofi_events.c:1042:MPIDI_OFI_handle_cq_error:Input/output error)'

- id: intelmpi.fabric-setup
  cause: comm-setup
  explanation: Intel MPI cannot use the fabric that was chosen
  patterns:
    - 'MPI startup\(\): .*fabric is not available and fallback fabric is not enabled'
  advice:
    - text: Unset I_MPI_FABRICS, or choose a fabric that the nodes have.
  source: https://github.com/ALaDyn/ALaDyn/issues/42
  examples:
    match:
      - '[0] MPI startup(): dapl fabric is not available and fallback fabric is not enabled'

- id: intelmpi.notice
  role: harmless
  explanation: Intel MPI ignored a setting
  patterns:
    - 'MPI startup\(\): .*(?:is not supported|will be ignored|has been removed|Similar variables|To check the list|PMI server not found|Warning:|Unable to read tuning file|not found)'
  source: https://github.com/ALaDyn/ALaDyn/issues/42
  examples:
    match:
      - 'MPI startup(): Warning: I_MPI_PMI_LIBRARY will be ignored since the hydra process manager was found'

- id: mvapich.rank-died
  role: aftermath
  severity: fatal
  explanation: a rank died, and the output does not say why
  patterns:
    - 'MPI process \(rank: (?P<rank>\d+)\) terminated unexpectedly on (?P<node>\S+)'
    - 'Exit code -?\d+ signaled from (?P<node>\S+)'
    - 'MPI process \(rank: (?P<rank>\d+), pid: \d+\) (?:exited with status|terminated with signal (?:9|15|2)\b)'
  advice:
    - text: Allow core files and run it again, then read the backtrace in gdb. The node that is named is not to blame.
      command: ulimit -c unlimited
  source: https://github.com/kumattau/mvapich2/blob/HEAD/src/pm/mpirun/mpispawn.c
  examples:
    match:
      - 'MPI process (rank: 0) terminated unexpectedly on n01'
      - 'Exit code -5 signaled from n01'

- id: mvapich.teardown
  role: aftermath
  explanation: the launcher lost a rank, and ended the others
  patterns:
    - 'Unexpected End-Of-File on file descriptor'
    - 'Error while reading PMI socket'
  source: https://github.com/kumattau/mvapich2
  examples:
    match:
      - '[n01:mpispawn_0][readline] Unexpected End-Of-File on file descriptor 6. MPI process died?'

- id: mvapich.no-adapter
  cause: comm-setup
  explanation: MVAPICH found no usable InfiniBand adapter
  patterns:
    - 'No IB device found|No active HCAs found|Failed to open HCA'
  advice:
    - text: Check that the node's ports are active, and that a container has the RDMA devices.
      command: ibstat
  source: https://github.com/kumattau/mvapich2
  examples:
    match:
      - 'rdma_open_hca(575): No IB device found'

- id: mvapich.notice
  role: harmless
  explanation: MVAPICH runs without its registration cache, which only costs speed
  patterns:
    - 'Error in initializing MVAPICH2? ptmalloc library'
  source: https://github.com/kumattau/mvapich2
  examples:
    match:
      - 'WARNING: Error in initializing MVAPICH2 ptmalloc library.Continuing without InfiniBand registration cache support.'

- id: mpi.library-assertion
  cause: comm-library
  severity: fatal
  explanation: an assertion failed inside a communication library
  patterns:
    - '(?:pami|openmpi|ompi|opal|mpich|mvapich|libfabric|prov|psm2|ucx)[\w.-]*/\S*:\d+: .*Assertion .*failed'
  advice:
    - text: Try another transport, or a newer version of the library.
  source: https://github.com/bminor/glibc/blob/HEAD/assert/assert.c
  examples:
    match:
      - "solver: prov/rxm/src/rxm_cq.c:412: rxm_handle_comp: Assertion `0' failed."

- id: pals.rank-ended
  role: aftermath
  severity: fatal
  explanation: a rank ended abnormally, and the output does not say why
  patterns:
    - '(?:^|(?P<node>[\w.-]+): )rank (?P<rank>\d+) (?:exited with code (?P<exit>[1-9]\d*)|died from signal (?:9|15)\b)'
  source: https://github.com/shankar1729/jdftx/issues/326
  examples:
    match:
      - 'x3110c0s7b0n0: rank 2 exited with code 1'

- id: pals.launch-failed
  cause: launch
  severity: fatal
  explanation: the launcher's daemon on a node did not answer
  patterns:
    - 'Couldn''t (?:forward|send) RPC \w+.* to child (?P<peer>[\w-]+)'
  advice:
    - text: Resubmit, and tell the administrators which node did not answer.
  source: https://github.com/saforem2/ezpz/pull/244
  examples:
    match:
      - "launch failed on x1c0s4b0n0: Couldn't forward RPC launch(77) to child x1c0s7b0n0.hsn: Resource temporarily unavailable"

- id: mpich.call-failed
  cause: comm-library
  role: witness
  confidence: low
  explanation: an MPI call failed
  patterns:
    - 'Fatal error in (?P<detail>(?:P?MPI|internal)_\w+:[^,]*)'
  advice:
    - text: The last line of the error stack tells why. Look first for a rank that died.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'Fatal error in PMPI_Wait: Other MPI error, error stack:'

- id: mpich.peer-gone
  cause: unknown
  role: witness
  explanation: a peer of this rank went away
  patterns:
    - 'Communication error with rank (?P<peer>\d+)'
    - 'MPI\w+\(\d+\)\.*: .*(?:socket closed|Process failed|Connection reset by peer|connection closed by peer)'
    - 'Fatal error in \w+: (?:A process has|Process) failed'
  advice:
    - text: Look in the output of the other ranks for the first to fail.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'dequeue_and_set_error(596): Communication error with rank 12'

- id: mpich.pmi-probe
  role: harmless
  explanation: MPICH asked for a key that it knows to be absent
  patterns:
    - 'key \[-NONEXIST-KEY\] was not found|PMI2_KVS_Get:_pmi2_kvs_get failed'
    - 'yaksa: \d+ leaked handle pool objects'
  source: https://github.com/pmodels/mpich/issues/6687
  examples:
    match:
      - '_pmi2_kvs_get:key [-NONEXIST-KEY] was not found.'

- id: mpi.io-failed
  cause: filesystem
  confidence: medium
  blame: unknown
  explanation: an MPI-IO call failed
  patterns:
    - 'MPI_ERR_IO\b|Other I/O error'
    - '(?:ADIOI?_[A-Z]|mca_fbtl_|mca_fs_|mca_sharedfp_)\w+(?:\(\d+\))?\.*:.*(?:[Ee]rror|failed)'
  unless:
    - '[Qq]uota|No space|No such file|does not exist|[Pp]ermission|Set_?[lL]ock'
  advice:
    - text: Check your quota and the filesystem's free space. If there is room, resubmit and tell the administrators.
  source: https://github.com/pmodels/mpich/blob/HEAD/src/mpi/errhan/errnames.txt
  examples:
    match:
      - 'ADIOI_GEN_WriteContig(78): Other I/O error Interrupted system call'

- id: dapl.transfer
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer stopped answering over DAPL
  patterns:
    - '(?i)DTO completion ERROR: 12\b|DTO completion ERR: status 12\b'
    - 'unexpected DAPL (?:connection )?event 0x4008'
  advice:
    - text: If no rank died first, resubmit as it is, and tell the administrators.
  examples:
    match:
      - 'n01:UCM:113a: DTO completion ERR: status 12, op OP_RDMA_WRITE, vendor_err 0x81'

- id: armci.failed
  cause: comm-library
  confidence: medium
  explanation: the ARMCI library under Global Arrays failed
  patterns:
    - 'ARMCI DASSERT fail'
  advice:
    - text: Try another ARMCI_NETWORK, and check the limits on locked and shared memory.
      command: ulimit -l; ipcs -l
  examples:
    match:
      - '0: ARMCI DASSERT fail. openib.c:armci_pin_contig_hndl():1142 cond:(memhdl->memhndl!=((void *)0))'
