# InfiniBand and RoCE verbs, as each library words their statuses and events.
# The host that prints a failed transfer is a witness: the fault may be anywhere on the path.

- id: verbs.retry-exceeded
  cause: fabric
  role: witness
  severity: fatal
  explanation: a peer stopped answering over the fabric, and the transfer ran out of retries
  patterns:
    - '(?i)transport retry count(?:er)? exceeded(?: on (?P<device>mlx\w+))?'
    - 'The InfiniBand retry count between two MPI processes'
    - '(?:to: (?P<peer>\S+) )?error polling \w+ CQ with status RETRY EXCEEDED ERROR'
    - 'Got completion from peer (?:(?P<peer>[\w.:-]+?)(?:%\w+)?(?:<\d+>)? )?with (?:error |status=)(?:12\b|IBV_WC_RETRY_EXC)'
    - 'Got completion with error 12\b(?:.*dest rank=(?P<peer>\d+))?'
    - '\b(?:IBV_WC|VAPI)_RETRY_EXC_ERR'
    - '\bcomp\.status=12\b'
    - 'detected IB (?:secondary )?CQE completion error 12\b|> (?:snd|rcv) status=12\b'
  advice: &tell-admins
    - text: 'Resubmit as it is, and tell the administrators which nodes were named: a link, switch or adapter may have failed.'
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)'
      - 'n01:4410:4502 [0] transport/net_ib.cc:1295 NCCL WARN NET/IB : Got completion from peer 10.1.0.4<40112> with error 12, opcode 0, len 0, vendor err 129'
      - '[n01:mpi_rank_3][handle_cqe] Got completion with error 12, vendor code=0x81, dest rank=40'
      - 'Hostname h36n11, PAMI task 1404 detected IB CQE completion error 12 (vendor code 0x81)'
      - '@ 3> snd status=12 opcode=0 dst_node=7 dst_qp=0'
    no_match:
      - 'NCCL WARN NET/IB : Got completion from peer 10.1.0.4<40112> with error 5, opcode 0, len 0, vendor err 129'

- id: verbs.receiver-not-ready
  cause: comm-library
  role: witness
  confidence: medium
  explanation: a peer had no buffer ready for too long
  patterns:
    - '(?i)RNR retry count(?:er)? exceeded|Receive-no-ready retry count exceeded'
    - '"receiver not ready" retry count'
    - 'RECEIVER NOT READY RETRY EXCEEDED'
    - 'Got completion (?:from peer \S+ )?with (?:error |status=)(?:13\b|IBV_WC_RNR)'
  advice:
    - text: The receiver was too busy or stuck. Post receives sooner, or try a newer library.
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'Got completion with error 13, vendor code=0x87, dest rank=7'

- id: verbs.access-error
  cause: comm-library
  role: witness
  confidence: medium
  explanation: a transfer used memory that was not registered for it; the fabric is not at fault
  patterns:
    - '(?:Local (?:protection|length|QP operation|access)|Remote (?:access|operation|OP)|Invalid request)(?: error)? on mlx\w+'
    - 'Got completion (?:from peer (?:\S+ )?)?with (?:error |status=)(?:[1249]\b|1[01]\b|IBV_WC_(?:LOC|REM)_)'
    - 'CQ with status (?:LOCAL|REMOTE|INVALID) \w+'
    - '(?i)completion with error.*(?:local (?:length|protection|QP operation|access)|remote (?:access|operation|invalid request)) error'
    - 'IBV_EVENT_QP_(?:ACCESS_ERR|FATAL|REQ_ERR)|IBV_EVENT_CQ_ERR|(?:local access violation|invalid request local) work queue error'
  advice:
    - text: Look for a buffer that was freed while in use, and for a rank that died. Otherwise try a newer library.
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'ib_mlx5_log.c:171  Remote access error on mlx5_0:1/IB (synd 0x13 vend 0x88 hw_synd 0/0)'
    no_match:
      - 'Got completion with error 12, vendor code=0x81, dest rank=40'

- id: verbs.flushed
  role: aftermath
  explanation: transfers were dropped after an earlier error
  patterns:
    - '(?i)Work Request Flushed Error|WR flushed'
    - 'Got completion (?:from peer \S+ )?with (?:error |status=)(?:5\b|IBV_WC_WR_FLUSH)'
    - 'mlx5: \S+ got completion with error'
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'NCCL WARN NET/IB : Got completion from peer 10.1.0.4<40112> with error 5, opcode 0, len 0, vendor err 249'

- id: verbs.port-down
  cause: fabric
  confidence: medium
  explanation: a port of the node's adapter went down
  patterns:
    - 'IB Async event.*(?:IBV_EVENT_PORT_ERR|port error)'
    - '(?i)async (?:fatal )?event.{0,40}\bport error'
    - 'Got FATAL event (?:port error|10\b)'
  advice: *tell-admins
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'n01:4410:4502 [0] NCCL WARN NET/IB : mlx5_2:1 Got async event : port error'
    no_match:
      - 'NCCL WARN NET/IB : Got async event : port active'

- id: verbs.adapter-failed
  cause: fabric
  severity: fatal
  explanation: the node's adapter had a fatal error
  patterns:
    - 'IBV_EVENT_DEVICE_FATAL'
    - '(?i)(?:async|FATAL) (?:fatal )?event.{0,40}\blocal catastrophic error'
  advice: *tell-admins
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'NCCL WARN NET/IB : mlx5_2:1 async fatal event: local catastrophic error'
    no_match:
      - 'NCCL WARN NET/IB : Got async event : local work queue catastrophic error'

- id: verbs.port-back
  role: recovery
  explanation: the adapter's port came back
  patterns:
    - '(?i)async event.{0,40}\bport active'
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'NCCL WARN NET/IB : mlx5_2:1 Got async event : port active'

- id: verbs.routine-event
  role: harmless
  explanation: the subnet manager changed something, which is routine
  patterns:
    - '(?i)async event.{0,40}(?:client reregistration|GID table change|SM change|communication established)'
    - 'libibverbs: Warning: (?:no userspace device-specific driver|couldn''t (?:load driver|open config directory))'
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/enum_strs.c
  examples:
    match:
      - 'NCCL WARN NET/IB : Got async event : client reregistration'

- id: verbs.locked-memory
  cause: resource-limit
  explanation: memory could not be pinned for the adapter, most likely because of the limit on locked memory
  patterns:
    - 'Please set max locked memory \(ulimit -l\)'
    - '(?:ibv_reg_mr|ibv_create_(?:cq|qp|srq))\w*.*(?:failed|error).*Cannot allocate memory'
    - 'The OpenFabrics \(openib\) BTL failed to initialize while trying to'
    - 'Cannot register vbuf region'
  advice: &memlock
    - text: The limit should be unlimited inside jobs. If it is not, tell the administrators.
      command: ulimit -l
  source: https://github.com/openucx/ucx/blob/HEAD/docs/source/faq.md
  examples:
    match:
      - 'ib_md.c:349  UCX  ERROR ibv_reg_mr(address=0x7f21, length=37748736, access=0xf) failed: Cannot allocate memory'

- id: verbs.low-memlock
  cause: resource-limit
  severity: warning
  explanation: the limit on locked memory is too low for RDMA
  patterns:
    - 'RLIMIT_MEMLOCK is \d+ bytes'
  advice: *memlock
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/init.c
  examples:
    match:
      - 'libibverbs: Warning: RLIMIT_MEMLOCK is 32768 bytes.'

- id: verbs.registration
  cause: comm-library
  confidence: medium
  explanation: memory could not be registered with the adapter; the fabric is not at fault
  patterns:
    - 'ibv_reg_\w*mr\w*.*failed'
  unless:
    - 'Cannot allocate memory|firehose'
  advice:
    - text: Check the limit on locked memory. GPU buffers also need the nvidia-peermem module or DMA-BUF.
      command: ulimit -l
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/man/ibv_reg_mr.3
  examples:
    match:
      - 'NCCL WARN Call to ibv_reg_mr failed with error Bad address'
    no_match:
      - 'Call to ibv_reg_mr failed with error Cannot allocate memory'

- id: verbs.setup
  cause: comm-setup
  confidence: medium
  explanation: a connection over the adapter could not be set up
  patterns:
    - 'ibv_(?:modify_qp|create_qp|create_cq|open_device|get_device_list|alloc_pd)\w*(?:\(.*\))? (?:to \w+ )?failed'
    - '(?:rdma_(?:create_event_channel|resolve_addr|resolve_route|bind_addr|connect)|open_hca)\S*:? .*(?:failed|ERR)'
    - '(?i)(?:failed|unable) to create (?:an? )?(?:queue pair|completion queue|QP\b|CQ\b)'
    - '\bucp_(?:ep_create|init|worker_create)\w*(?:\(\))? ?(?::|failed)'
  unless:
    - 'Cannot allocate memory'
  advice:
    - text: Check that the ports are active, and that the job picks the right adapter and, on RoCE, GID index.
      command: ibstat
  source: https://github.com/linux-rdma/rdma-core/blob/HEAD/libibverbs/man/ibv_modify_qp.3
  examples:
    match:
      - 'NCCL WARN Call to ibv_modify_qp failed with error Invalid argument'
      - 'Failed to create a queue pair (QP):'
      - 'ucp_ep_create() : Input/output error'

- id: verbs.port-event
  cause: fabric
  severity: warning
  confidence: low
  explanation: a port of the node's adapter went down, perhaps one that the job does not use
  patterns:
    - 'Error number: +10 \(IBV_EVENT_PORT_ERR\)'
  advice: *tell-admins
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/opal/mca/btl/openib/help-mpi-btl-openib.txt
  examples:
    match:
      - '  Error number:      10 (IBV_EVENT_PORT_ERR)'
