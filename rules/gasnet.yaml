# GASNet, and Chapel, UPC++ and Legion, which run on it. Their "node" is a rank.

- id: gasnet.crash
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: a rank crashed
  patterns:
    - 'Caught a fatal signal(?: \(proc (?P<rank>\d+)\))?: (?P<detail>SIG(?:SEGV|BUS|FPE))\(\d+\)(?: on node (?P<rank>\d+))?'
  advice:
    - text: Run it again with backtraces on. In a put or get, check that the remote address lies in the peer's segment.
      command: export GASNET_BACKTRACE=1
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** Caught a fatal signal: SIGSEGV(11) on node 0/2'
      - '*** Caught a fatal signal (proc 3): SIGBUS(7)'

- id: gasnet.teardown
  role: aftermath
  explanation: GASNet ended the job
  patterns:
    - 'Cleaning up orphaned processes'
    - 'Caught a signal(?: \(proc \d+\))?: SIG'
    - 'NOTICE: Before reporting bugs, run with GASNET_BACKTRACE'
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - 'Cleaning up orphaned processes...'

- id: gasnet.registration
  cause: comm-library
  severity: fatal
  explanation: GASNet could not register memory with the adapter; the fabric is not at fault
  patterns:
    - 'ibv_reg_mr failed in firehose_move_callback'
  advice:
    - text: 'With Chapel, rebuild with another segment: fast or large in place of everything.'
      command: export CHPL_GASNET_SEGMENT=large
    - text: Check the limit on locked memory.
      command: ulimit -l
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** FATAL ERROR: ibv_reg_mr failed in firehose_move_callback errno=14 (Bad address)'

- id: gasnet.resource
  cause: comm-setup
  severity: fatal
  explanation: GASNet could not get a resource that it needs to start
  patterns:
    - 'GASNET_ERR_(?:RESOURCE|NOT_INIT)'
    - 'unable to open any HCA ports'
  advice:
    - text: Check the limit on locked memory, and that the adapter is active and visible, in a container too.
      command: ulimit -l; ibstat
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - 'GASNet gasnetc_init returning an error code: GASNET_ERR_RESOURCE (Problem with requested resource)'

- id: chapel.threads
  cause: resource-limit
  severity: fatal
  explanation: Chapel could not create its threads, and hangs from there on
  patterns:
    - 'unable to create more than \d+ threads'
  advice:
    - text: Raise the limits on processes and virtual memory, or lower that on the stack.
      command: ulimit -u -s -v
    - text: Or rebuild with another tasking layer, chosen by CHPL_TASKS.
  source: https://github.com/chapel-lang/chapel/blob/HEAD/doc/rst/usingchapel/tasks.rst
  examples:
    match:
      - 'warning: max threads per locale is 255, but unable to create more than 1 threads'

- id: gasnet.segment
  cause: comm-setup
  severity: fatal
  explanation: GASNet could not set up a segment of the size that was asked for
  patterns:
    - '(?i)FATAL ERROR.*(?:failed to mmap|mmap failed|unexpected error in (?:mmap|ibv_reg_mr)|registering the segment|(?:allocate|attach|register|pin) .{0,30}segment)'
    - 'Unexpected error .* when registering the segment'
    - 'Probe of max pinnable memory has yielded'
  unless:
    - 'fi_mr_reg'
  advice:
    - text: Ask for a smaller segment with GASNET_MAX_SEGSIZE or GASNET_PHYSMEM_MAX, and check the limit on locked memory.
      command: ulimit -l
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** FATAL ERROR (proc 0): Unexpected error Cannot allocate memory (errno=12) when registering the segment'

- id: gasnet.spawner
  cause: comm-setup
  severity: fatal
  explanation: GASNet could not start its processes
  patterns:
    - 'Requested spawner "?\S+ is unknown or not supported'
    - '(?i)FATAL ERROR.*(?:spawner|bootstrap|\bPMI)'
    - 'Not enough machines in environment variable \w*SSH_SERVERS'
    - 'Environment variable \w*SSH_SERVERS is missing'
    - 'gasnetrun\w*: .*(?:unable to|not (?:found|executable)|cannot)'
    - 'AMUDP_SPMDStartup.*(?:failed|error)|Error spawning SPMD worker'
    - 'One or more processes died before setup was completed'
  unless:
    - 'fi_mr_reg'
  advice:
    - text: Choose a spawner that this build has, with GASNET_IBV_SPAWNER or GASNET_SPAWNFN, and start as many processes as the job has nodes for.
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** FATAL ERROR: Requested spawner "pmi" is unknown or not supported in this build'

- id: gasnet.ucx-setup
  cause: comm-setup
  severity: fatal
  explanation: GASNet could not start UCX
  patterns:
    - '(?i)FATAL ERROR.*\b(?:ucp_init|ucp_config_read|ucp_worker_create|UCX init)'
    - '(?i)(?:unable to|failed to|cannot) initiali[sz]e (?:UCX|libfabric|OFI)'
  advice:
    - text: See which devices UCX and libfabric find on the node.
      command: ucx_info -d; fi_info -l
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ucx-conduit/README
  examples:
    match:
      - '*** FATAL ERROR (proc 0): ucp_init failed: No such device'

- id: gasnet.bad-call
  cause: app-error
  severity: fatal
  explanation: the program called GASNet wrongly
  patterns:
    - 'GASNET_ERR_(?:BAD_ARG|BARRIER_MISMATCH)'
    - '(?i)(?:remote|local) address out of range'
  advice:
    - text: Build against GASNet configured with --enable-debug, which checks each call.
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - "GASNet gasnete_barrier_wait returning an error code: GASNET_ERR_BARRIER_MISMATCH (Barrier id's mismatched)"

- id: gasnet.transfer
  cause: comm-library
  role: witness
  confidence: low
  severity: fatal
  explanation: a transfer of GASNet's failed
  patterns:
    - 'aborting on reap of failed (?:send|recv|AM)'
    - 'FATAL ERROR.*fi_cq_read'
  advice:
    - text: Look first for a rank that died. The status printed just before says what the adapter saw.
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** FATAL ERROR (proc 2): aborting on reap of failed send'

- id: gasnet.exit-hang
  cause: hang
  confidence: low
  explanation: GASNet gave up waiting for its other processes
  patterns:
    - 'gasnetc?_exit\w*\(\): WARNING: timeout during exit'
  advice:
    - text: 'Check that every process reaches the same collective calls. To see the settings in force:'
      command: export GASNET_VERBOSEENV=1
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - 'gasnet_exit(): WARNING: timeout during exit... goodbye.  [3/8]'

- id: gasnet.notice
  role: harmless
  explanation: GASNet advises a faster conduit or setting
  patterns:
    - 'WARNING: Using GASNet''s \w+-conduit, which exists for portability'
    - 'This system appears to contain recognized network hardware'
    - 'Beginning a potentially slow probe of max pinnable memory'
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - " WARNING: Using GASNet's udp-conduit, which exists for portability convenience."

- id: chapel.halt
  cause: app-error
  severity: fatal
  explanation: the Chapel program halted
  patterns:
    - '\.chpl:\d+: error: (?P<detail>(?:halt reached|assert failed|attempt to dereference nil).*)'
    - '^uncaught \w+Error: '
  advice:
    - text: The file and line that are named show where.
  source: https://github.com/chapel-lang/chapel/blob/HEAD/doc/rst/usingchapel/executing.rst
  examples:
    match:
      - 'solver.chpl:41: error: halt reached - array index out of bounds'

- id: chapel.memory
  cause: memory-exhausted
  severity: fatal
  explanation: the Chapel program ran out of memory
  patterns:
    - 'error: Out of memory allocating "(?P<detail>[^"]+)'
  advice:
    - text: Use more locales, or a larger heap with CHPL_RT_MAX_HEAP_SIZE.
  source: https://github.com/chapel-lang/chapel/blob/HEAD/doc/rst/usingchapel/executing.rst
  examples:
    match:
      - 'solver.chpl:12: error: Out of memory allocating "array elements"'

- id: chapel.locales
  cause: launch
  blame: user
  severity: fatal
  explanation: the number of locales does not fit the program or its launcher
  patterns:
    - 'error: (?:Specify number of locales via|Only 1 locale may be used for CHPL_COMM)'
  advice:
    - text: Give -nl the job's number of nodes, and build with a CHPL_COMM other than none for more than one.
  source: https://github.com/chapel-lang/chapel/blob/HEAD/doc/rst/usingchapel/executing.rst
  examples:
    match:
      - 'error: Specify number of locales via -nl <#> or --numLocales=<#>'

- id: upcxx.shared-heap
  cause: memory-exhausted
  explanation: the shared heap of UPC++ is full
  patterns:
    - 'upcxx::bad_(?:shared|segment)_alloc'
    - 'UPC\+\+ shared heap is out of memory'
  advice:
    - text: Give it a larger heap, with upcxx-run -shared-heap or UPCXX_SHARED_HEAP_SIZE.
  source: https://github.com/BerkeleyLab/upcxx/blob/HEAD/docs/debugging.md
  examples:
    match:
      - "terminate called after throwing an instance of 'upcxx::bad_shared_alloc'"

- id: upcxx.assertion
  cause: app-error
  severity: fatal
  explanation: UPC++ found that the program used it wrongly
  patterns:
    - 'UPC\+\+ (?:assertion failure|fatal error)'
  advice:
    - text: The lines that follow say what and where. Run it again with backtraces on.
      command: export GASNET_BACKTRACE=1
  source: https://github.com/BerkeleyLab/upcxx/blob/HEAD/docs/debugging.md
  examples:
    match:
      - 'UPC++ assertion failure:'

- id: legion.memory
  cause: memory-exhausted
  severity: fatal
  explanation: Legion could not place a region in memory
  patterns:
    - '(?i)default mapper failed allocation'
    - 'Failed to allocate (?:DeferredBuffer|\d+ bytes for (?:a )?future|space for a future)'
  advice:
    - text: Give Realm more memory with -ll:csize, or -ll:fsize for a GPU's.
  source: https://github.com/StanfordLegion/legion/blob/HEAD/runtime/mappers/default_mapper.cc
  examples:
    match:
      - '[0 - 7f21] {5}{default_mapper}: Default mapper failed allocation of size 8000000000 bytes for region requirement 0'

- id: legion.error
  cause: app-error
  confidence: medium
  severity: fatal
  general: true
  blame: unknown
  explanation: Legion found an error in the program
  patterns:
    - 'LEGION (?:ERROR|FATAL)\w*: (?P<detail>.+)'
  advice:
    - text: Run a debug build with backtraces on.
      command: export REALM_BACKTRACE=1
  source: https://github.com/StanfordLegion/legion/blob/HEAD/README.md
  examples:
    match:
      - '[0 - 7f21] {5}{runtime}: [error 67] LEGION ERROR: Region requirement 0 of task step lacks privileges'

- id: gasnet.fatal
  cause: comm-library
  confidence: medium
  severity: fatal
  general: true
  explanation: GASNet stopped on an error of its own
  patterns:
    - '\*\*\* FATAL ERROR(?: \(proc (?P<rank>\d+)\))?: .*(?:gasnet|-conduit/)'
    - '\*\*\* FATAL ERROR: Assertion failure \(proc (?P<rank>\d+)\)'
    - '\*\*\* FATAL ERROR ?\(Node (?P<rank>\d+)\): '
  advice:
    - text: Run it again with backtraces on, and try a newer GASNet.
      command: export GASNET_BACKTRACE=1
  source: https://github.com/BerkeleyLab/gasnet/blob/HEAD/ibv-conduit/README
  examples:
    match:
      - '*** FATAL ERROR: Assertion failure (proc 5): in gasnetc_ofi_handle_am() at gasnet_ofi.c:1725: size > 0'
      - '*** FATAL ERROR(Node 0): An active message was returned to sender,'

- id: chapel.comm
  cause: comm-library
  confidence: medium
  general: true
  explanation: Chapel's communication layer met an internal error
  patterns:
    - 'internal error: (?:\d+: )?(?P<detail>(?:comm-\w+\.c|GNI_).*)'
  advice:
    - text: Try a newer Chapel, or another setting of CHPL_COMM.
  source: https://github.com/chapel-lang/chapel/issues/28373
  examples:
    match:
      - 'internal error: 0: comm-ugni.c:2209: GNI_MemRegister() failed'

- id: gasnet.udp-lost
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer stopped answering GASNet over UDP
  patterns:
    - '(?:AMUDP|AM request|returned to sender).*(?:ECONGESTION|Congestion at destination)'
  advice:
    - text: If no rank died or stalled first, resubmit.
  examples:
    match:
      - 'An active message was returned to sender, error code: ECONGESTION: Congestion at destination endpoint'

- id: gasnet.init
  cause: comm-setup
  confidence: medium
  severity: fatal
  explanation: GASNet could not start
  patterns:
    - 'FATAL ERROR.*: in gasnet[ci]_(?:\w+_)?(?:init|attach)\w*\(\)'
  advice:
    - text: Check the adapter and the limit on locked memory, and see the settings in force.
      command: export GASNET_VERBOSEENV=1
  source: https://github.com/StanfordLegion/legion/issues/1247
  examples:
    match:
      - '*** FATAL ERROR (proc 0): in gasnetc_ofi_init() at gasnet_ofi.c:722: no usable provider'
