# libfabric, and its providers for Omni-Path and EFA.

- id: libfabric.setup
  cause: comm-setup
  explanation: libfabric has no provider that fits, or could not open it
  patterns:
    - '\bfi_(?:getinfo|domain|fabric|endpoint|enable|av_open|cq_open)(?:\([^)]*\)| for [\w ]+)?:? (?:call )?(?:failed|returned -|error|-\d+)'
    - 'OFI error: fi_(?:getinfo|domain|fabric|endpoint|enable|av_\w+|cq_open|scalable_ep)\('
    - '(?i)no (?:libfabric |OFI )?providers? (?:matched|found|available|for prov_name)'
  unless:
    - '<(?:info|debug|trace)>'
  advice:
    - text: See which providers work on the node, and check FI_PROVIDER.
      command: fi_info -l
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_getinfo.3.md
  examples:
    match:
      - '*** FATAL ERROR (proc 0): fi_getinfo() failed: -61(No data available)'
    no_match:
      - 'libfabric:4410:core:core:fi_getinfo_():1141<info> fi_getinfo: returned -61'

- id: libfabric.log
  role: harmless
  explanation: libfabric logged the providers that it tried
  patterns:
    - 'libfabric:.*<(?:info|debug|trace)>'
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_getinfo.3.md
  examples:
    match:
      - 'libfabric:4410:core:core:fi_getinfo_():1141<info> fi_getinfo: provider psm3 returned -61 (No data available)'

- id: libfabric.registration
  cause: comm-library
  explanation: libfabric could not register memory
  patterns:
    - '\bfi_mr_reg\w*(?:\(.*\)| for \w+)?:? (?:failed|returned -|error)'
    - 'NET/OFI.*Unable to register memory'
    - 'OFI memory registration failed'
  advice:
    - text: Check the limit on locked memory.
      command: ulimit -l
    - text: Change how the registration cache watches memory.
      command: export FI_MR_CACHE_MONITOR=memhooks
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_mr.3.md
  examples:
    match:
      - 'n01:4410:4411 [0] NCCL WARN NET/OFI Unable to register memory (type = 2) for device 0. RC: -14, Error: Bad address'

- id: libfabric.no-route
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer could not be reached
  patterns:
    - 'OFI \w+(?: \w+)? failed.*(?:No route to host|Host is down|Connection timed out|Network is down)'
    - '(?:NET/OFI|fi_cq_read).*(?:No route to host|Host is down)'
  advice:
    - text: Resubmit as it is, and tell the administrators.
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fi_errno.3.md
  examples:
    match:
      - 'MPIDI_OFI_handle_cq_error(991): OFI poll failed (ofi_events.c:993:MPIDI_OFI_handle_cq_error:No route to host)'

- id: efa.unresponsive
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer stopped answering over EFA
  patterns:
    - '(?i)Unresponsive (?:receiver|remote)'
    - 'efa_\w+_handle_error\(\).*err: \d+, message: '
    - 'NET/OFI Request \S+ completed with error'
  unless:
    - 'Unreachable remote|(?i)Message too long|truncat|registration|cancel|flush|PTLTE|VNI_|UNDELIV'
  advice:
    - text: If no rank died first, resubmit, and have the peer's instance checked.
  source: https://github.com/ofiwg/libfabric/blob/HEAD/prov/efa/src/efa_strerror.c
  examples:
    match:
      - 'NCCL WARN NET/OFI Request 0x7f21 completed with error. RC: 103. Error: 13 (Unresponsive receiver (reachable by EFA device but handshake failed))'
    no_match:
      - 'NET/OFI Request 0x7f21 completed with error. RC: 113. Error: 15 (Unreachable remote)'

- id: efa.unreachable
  cause: comm-setup
  explanation: a peer never answered over EFA
  patterns:
    - 'Unreachable remote'
  advice:
    - text: Check that the security group lets all traffic in from itself and out to itself.
  source: https://github.com/ofiwg/libfabric/blob/HEAD/prov/efa/src/efa_strerror.c
  examples:
    match:
      - 'NCCL WARN NET/OFI Request 0x7f21 completed with error. RC: 113. Error: 15 (Unreachable remote - never received a response)'

- id: efa.fork
  cause: comm-library
  severity: fatal
  explanation: the program forked, which this EFA provider does not allow
  patterns:
    - 'Libfabric EFA provider is operating in a condition that'
    - 'FI_EFA_FORK_SAFE=1 to enable'
  advice:
    - text: Turn fork support on.
      command: export FI_EFA_FORK_SAFE=1
  source: https://github.com/ofiwg/libfabric/blob/HEAD/prov/efa/src/efa_fork_support.c
  examples:
    match:
      - 'The Libfabric EFA provider is operating in a condition that could result in'

- id: psm.open
  cause: comm-setup
  explanation: the Omni-Path adapter could not be opened, or has no free context
  patterns:
    - 'PSM[23]? (?:was unable to open an endpoint|can''t open (?:hfi|nic) unit)'
    - '(?i)no free (?:InfiniPath |hfi1? )?contexts|assign_context command failed'
    - 'can''t open /dev/(?:ipath|hfi1)'
    - 'Could not detect network connectivity'
    - 'Initialization of PSM2? library failed'
    - 'Unable to (?:create (?:send |recv )?CQ|create UD QP|open port|alloc send buffers MR).* on \w+_\d'
    - 'PSM[23]? could not set up shared memory|Driver initialization failure on /dev/|map_hfi_mem: mmap of'
  advice:
    - text: Run no more ranks on a node than it has cores, and check that the port is active.
      command: opainfo
  source: https://github.com/cornelisnetworks/opa-psm2/blob/HEAD/psm_error.c
  examples:
    match:
      - "n01.4410PSM2 can't open hfi unit: -1 (err=23)"

- id: psm.no-device
  role: harmless
  explanation: a library looked for an Omni-Path adapter and found none
  patterns:
    - '(?:hfi|ipath)_wait_for_device: The /dev/\w+ device failed to appear'
  source: https://github.com/cornelisnetworks/opa-psm2
  examples:
    match:
      - 'n01.4410hfi_wait_for_device: The /dev/hfi1_0 device failed to appear after 15.0 seconds: Connection timed out'

- id: psm.unreachable
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer could not be reached over Omni-Path
  patterns:
    - 'Endpoint could not be reached'
    - 'Detected connection timeout'
    - '(?i)Couldn''t connect to (?P<peer>[\w.-]+).*Time elapsed'
  advice:
    - text: Resubmit as it is, and tell the administrators.
  source: https://github.com/cornelisnetworks/opa-psm2/blob/HEAD/psm_error.c
  examples:
    match:
      - 'n01.4410Detected connection timeout: n04'

- id: psm.protocol
  cause: comm-library
  severity: fatal
  explanation: PSM met an internal error
  patterns:
    - 'Received eager message\(s\) ptype'
    - 'Exhausted \d+ MQ i(?:send|recv) request descriptors'
    - 'Message size \d+ bigger than supported by'
    - 'Assertion failure at \S*\b(?:psm|ips|ptl|am_reqrep)\w*\.[ch]:\d+'
  advice:
    - text: Keep messages under 2 GiB, complete requests as you go, or try a newer library.
  source: https://github.com/cornelisnetworks/opa-psm2/blob/HEAD/psm_mq_utils.c
  examples:
    match:
      - 'Exhausted 1048576 MQ irecv request descriptors, which usually indicates a user program error'
      - 'n1.1122Assertion failure at /build/psm_ep.c:843: ep->epid != 0'

- id: libfabric.error
  cause: comm-library
  role: witness
  confidence: medium
  general: true
  explanation: libfabric reported an error
  patterns:
    - 'libfabric:.*<warn> (?P<detail>.*(?:[Ff]atal|[Aa]bort|[Ff]ail|[Ee]rror|err:).*)'
    - 'OFI error: (?P<detail>.+)'
    - 'Error returned from fi_\w+|The Open MPI OFI MTL is aborting|fi_cq_read(?:err)?\b.*(?:failed|[Ee]rror)'
    - 'An unrecoverable error occurred while communicating with the driver'
    - '^\S+\.\d+\s?\S*:? .*\(err=\d+\)$'
  advice:
    - text: Run it again with libfabric's warnings on, or try another provider with FI_PROVIDER.
      command: export FI_LOG_LEVEL=warn
  source: https://github.com/ofiwg/libfabric/blob/HEAD/man/fabric.7.md
  examples:
    match:
      - 'mtl_ofi.h:101: Error returned from fi_cq_readerr: Resource temporarily unavailable(-11).'

- id: psm.no-port
  cause: comm-setup
  severity: warning
  explanation: no Omni-Path port is active
  patterns:
    - 'PSM[23]? no (?:hfi|nic) units are (?:active|available)'
  advice:
    - text: If the nodes have no Omni-Path, choose another transport. Otherwise tell the administrators.
  source: https://github.com/ArjunaCluster/ArjunaUsers/issues/216
  examples:
    match:
      - 'n01.4410PSM2 no hfi units are active (err=23)'
