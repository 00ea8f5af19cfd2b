# UCX, and the Mellanox libraries around it.

- id: mxm.notice
  role: harmless
  explanation: MXM printed a warning that healthy jobs print too
  patterns:
    - 'Conflicting CPU frequencies detected'
    - 'The ''ulimit -s'' on the system is set to ''unlimited'''
  source: https://github.com/openucx/ucx/blob/HEAD/docs/source/faq.md
  examples:
    match:
      - '[1788300112.204117]  sys.c:719  MXM  WARN  Conflicting CPU frequencies detected, using: 2400.00'

- id: ucx.no-transport
  cause: comm-setup
  explanation: UCX has no transport that reaches the peer
  patterns:
    - 'UCX +ERROR +no (?:[\w/-]+ )+transport to'
    - 'no usable transports/devices'
    - 'ucp_ep_create\S* .*failed: (?:Destination is unreachable|No such device|Address not valid|Invalid parameter)'
    - '(?:ucp_init|ucp_worker_create)\S* failed|Failed to create UCP (?:worker|context)'
    - 'UCX +ERROR .*(?:ibv_create_ah\(.*failed|there is no valid pkey|unable to find specified pkey|failed to find a gid)'
    - 'Failed to receive UCX worker address'
  advice:
    - text: Check UCX_TLS and UCX_NET_DEVICES against the devices that the nodes have.
      command: ucx_info -d
  source: https://github.com/openucx/ucx/blob/HEAD/src/ucp/wireup/select.c
  examples:
    match:
      - '[1788300112.204117] [n01:4410 :0]  select.c:630  UCX  ERROR   no active messages transport to <no debug data>: self/memory - Destination is unreachable'

- id: ucx.missing-device
  cause: comm-setup
  severity: warning
  explanation: a device or transport that UCX was told to use does not exist
  patterns:
    - 'UCX +WARN +(?:network )?(?:device|transport)s? .* not available, please use one or more of'
  advice:
    - text: Check UCX_TLS and UCX_NET_DEVICES against the devices that the nodes have.
      command: ucx_info -d
  source: https://github.com/openucx/ucx/blob/HEAD/src/ucp/core/ucp_context.c
  examples:
    match:
      - "ucp_context.c:1014 UCX  WARN  network device 'mlx5_3:1' is not available, please use one or more of: 'mlx5_0:1'(ib)"

- id: ucx.shared-memory
  cause: comm-setup
  confidence: medium
  explanation: UCX could not share memory between the ranks of a node
  patterns:
    - 'UCX +ERROR +(?:shm(?:at|_open)\(.*failed|open\(file_name=/proc/\d+/fd.*failed|mm ep failed to connect)'
  advice:
    - text: In a container, the ranks must share their namespaces. Otherwise check the limits on shared memory.
      command: ipcs -l
  source: https://github.com/openucx/ucx/blob/HEAD/src/uct/sm/mm/base/mm_ep.c
  examples:
    match:
      - 'mm_posix.c:207  UCX  ERROR open(file_name=/proc/4410/fd/21 flags=0x0) failed: Permission denied'

- id: ucx.endpoint-timeout
  cause: fabric
  role: witness
  confidence: medium
  explanation: a peer stopped answering UCX
  patterns:
    - '(?:UCX|ucp_|ucx|ud_ep).*Endpoint timeout'
    - 'UD endpoint .*unhandled timeout error'
  advice:
    - text: If no rank died first, resubmit as it is, and tell the administrators.
  source: https://github.com/openucx/ucx/blob/HEAD/src/uct/ib/ud/base/ud_ep.c
  examples:
    match:
      - 'ud_ep.c:278  Fatal: UD endpoint 0x2a41 to <no debug data>: unhandled timeout error'
    no_match:
      - 'UCX_UD_TIMEOUT=30s'

- id: ucx.assertion
  cause: comm-library
  severity: fatal
  explanation: UCX stopped on an error of its own
  patterns:
    - '^\w+\.(?:c|inl|h):\d+ +(?:UCX )?Assertion .*failed'
    - '^\w+\.c:\d+ +process_vm_(?:read|write)v\(.* returned -1'
  advice:
    - text: Try a newer UCX, or another transport with UCX_TLS.
  source: https://github.com/openucx/ucx/blob/HEAD/src/ucs/debug/assert.c
  examples:
    match:
      - "[n01:4410 :0:4410]   rc_ep.c:430  Assertion `ep->txqp.available > 0' failed"
      - 'cma_ep.c:81   process_vm_readv(pid=2211 {0x1,16384}-->{0x2,16384}) returned -1: Operation not permitted'

- id: ucx.error
  cause: comm-library
  role: witness
  confidence: medium
  general: true
  explanation: UCX reported an error
  patterns:
    - 'UCX +ERROR +(?P<detail>.+)'
    - 'pml_ucx\.c:\d+ +Error: (?P<detail>.+)'
    - '^\w+\.(?:c|inl):\d+ +(?:Fatal|FATAL): (?P<detail>.+)'
    - '(?:MXM|HCOLL|SHARP|UCC) +(?:ERROR|FATAL) +(?P<detail>.+)'
  unless:
    - 'Connection reset|connect\(.*Connection refused'
  advice:
    - text: Run it again with UCX_LOG_LEVEL=info, or try another transport with UCX_TLS.
  source: https://github.com/openucx/ucx/blob/HEAD/docs/source/faq.md
  examples:
    match:
      - 'ucp_mm.c:62   UCX  ERROR failed to pack remote key: Invalid parameter'
    no_match:
      - 'ucp_ep.c:1410 UCX  ERROR ep 0x7f21: Connection reset by remote peer'

- id: ucx.notice
  role: harmless
  explanation: UCX printed a warning that healthy jobs print too
  patterns:
    - 'UCX +WARN +(?:unused env|object 0x\w+ .*was not returned to mpool|unexpected tag-receive descriptor|UCP version is incompatible|UCP API version is incompatible|IB: |.*not destroyed)'
    - 'UCX +(?:DIAG|INFO|DEBUG) '
    - 'UCX is unable to handle VM_UNMAP event'
    - 'UCP worker does not support MPI_THREAD_MULTIPLE'
    - '(?i)fallback: .*SHARP|SHARP.*(?:fallback|disabl)'
  source: https://github.com/openucx/ucx/blob/HEAD/docs/source/faq.md
  examples:
    match:
      - 'parser.c:1895 UCX  WARN  unused env variable: UCX_HOME (set UCX_WARN_UNUSED_ENV_VARS=n to suppress this warning)'

- id: hcoll.setup
  cause: comm-setup
  severity: warning
  explanation: the HCOLL collectives could not start
  patterns:
    - 'Hcol library init failed|mca_coll_hcoll_comm_query.*failed'
    - 'You must specify a valid HCA device by setting'
  advice:
    - text: Turn them off.
      command: export OMPI_MCA_coll_hcoll_enable=0
  source: https://github.com/open-mpi/ompi/blob/v4.1.6/ompi/mca/coll/hcoll/coll_hcoll_module.c
  examples:
    match:
      - '[n01:04410] Error: coll_hcoll_module.c:310 - mca_coll_hcoll_comm_query() Hcol library init failed'

- id: ucx.shared-segments
  cause: resource-limit
  explanation: the node ran out of System V shared memory
  patterns:
    - 'UCX +ERROR +shmget\(.*failed'
  advice:
    - text: See the limits, and ask the administrators to raise them.
      command: ipcs -l
  source: https://github.com/openucx/ucx/blob/HEAD/src/ucs/sys/sys.c
  examples:
    match:
      - 'sys.c:619 UCX ERROR shmget(size=4263936 flags=0x7b0) for mm_recv_desc failed: No space left on device'

- id: ucx.peer-lid
  cause: fabric
  role: harmless
  explanation: the address of the peer of a failed transfer
  patterns:
    - '\[rqpn 0x[0-9a-f]+ (?P<peer>dlid=[1-9]\d*) sl='
    - '\[rqpn 0x[0-9a-f]+ r(?P<peer>lid [1-9]\d*)'
  unless:
    - 'dlid=49152 |/RoCE|dgid=|rgid'
  source: https://github.com/openucx/ucx/blob/HEAD/src/uct/ib/mlx5/ib_mlx5_log.c
  examples:
    match:
      - '[n01:4410:0:4410] ib_mlx5_log.c:179  RC QP 0x23b wqe[0]: SEND --e [inl len 26] [rqpn 0xa90 dlid=23 sl=0 port=1 src_path_bits=0]'
      - '[n01:4410:0:4410] ib_mlx5_log.c:171  DCI QP 0x1a20 wqe[31]: RDMA_READ s-- [rqpn 0x9c1 rlid 41]'
    no_match:
      - 'RC QP 0x23b wqe[0]: SEND --e [inl len 26] [rqpn 0xa90 dlid=49152 sl=0 port=1 src_path_bits=0 dgid=::ffff:10.1.0.4]'
