# NCCL and RCCL, which print the same messages, and PyTorch's process groups over them.

- id: nccl.info
  role: harmless
  explanation: NCCL logged what it tried
  patterns:
    - 'NCCL INFO'
    - 'NCCL WARN (?:Failed to open libibverbs|Missing "iommu=pt"|NUMA auto balancing enabled|NET/OFI Only EFA provider is supported|NET/OFI aws-ofi-nccl initialization failed)'
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/init.cc
  examples:
    match:
      - 'n01:4410:4410 [0] NCCL INFO NET/Plugin : Plugin load (libnccl-net.so) returned 2 : cannot open shared object file'

- id: nccl.same-gpu
  cause: app-error
  explanation: two ranks were given the same GPU
  patterns:
    - 'Duplicate GPU detected'
    - 'Multiple Ranks are using the same GPU'
  advice:
    - text: Start no more ranks on a node than it has GPUs, and have each choose its device by its local rank.
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/init.cc
  examples:
    match:
      - 'NCCL WARN Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 1a000'

- id: nccl.no-network
  cause: comm-setup
  explanation: NCCL could not connect the ranks
  patterns:
    - 'Bootstrap : no socket interface found'
    - 'NET/(?:IB|Socket) : (?:No IP interface found|no interface found|No usable listening interface|Attempted to connect incompatible devices)'
    - 'Failed to initialize any NET plugin'
    - 'Error: network \w+ not found'
    - 'Mismatched NCCL version detected'
  advice: &interface
    - text: Name an interface that all the nodes share in NCCL_SOCKET_IFNAME, and see what NCCL tries.
      command: export NCCL_DEBUG=INFO
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/bootstrap.cc
  examples:
    match:
      - 'n01:4410:4410 [0] bootstrap.cc:45 NCCL WARN Bootstrap : no socket interface found'

- id: nccl.connect
  cause: comm-setup
  role: witness
  confidence: medium
  explanation: NCCL could not connect to a peer
  patterns:
    - '(?:[sS]ocket(?:Start|Poll)Connect|Net ?): [Cc]onnect (?:to (?P<peer>[\w.:-]+)\S* )?(?:failed|returned)'
    - '(?:[sS]ocket(?:Start|Poll)Connect): exceeded (?:retries|timeouts)'
    - 'NCCL WARN (?:Connect to \S+ failed|Call to connect (?:returned|failed|timeout))'
  advice: *interface
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/misc/socket.cc
  examples:
    match:
      - 'NCCL WARN socketStartConnect: Connect to 10.1.0.4<40112> failed : Software caused connection abort'

- id: nccl.shared-memory
  cause: resource-limit
  explanation: NCCL could not get shared memory
  patterns:
    - 'Error while (?:creating|attaching to) shared memory segment'
    - 'failed to extend /dev/shm/nccl'
    - 'posix_fallocate failed : No space left on device'
  advice:
    - text: Give /dev/shm more room, above all in a container.
      command: df -h /dev/shm
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/misc/shmutils.cc
  examples:
    match:
      - 'NCCL WARN Error: failed to extend /dev/shm/nccl-a1B2c3 to 9637892 bytes'

- id: nccl.nvls
  cause: comm-setup
  explanation: NCCL could not set up NVLink SHARP
  patterns:
    - 'Failed to bind NVLink SHARP'
  advice:
    - text: Turn it off, and ask the administrators to check the fabric manager.
      command: export NCCL_NVLS_ENABLE=0
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/transport/nvls.cc
  examples:
    match:
      - "NCCL WARN Failed to bind NVLink SHARP (NVLS) Multicast memory of size 2097152 : CUDA error 1 'invalid argument'."

- id: nccl.mismatch
  cause: app-error
  explanation: the ranks disagree about a collective call
  patterns:
    - 'Detected mismatch between collectives on ranks'
    - 'NCCL WARN .*(?:[Mm]essage truncated|collective mismatch)'
    - 'DDP expects same model across all ranks'
  advice:
    - text: Make every rank call the same collectives, in the same order and with the same shapes.
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/bootstrap.cc
  examples:
    match:
      - 'NCCL WARN Message truncated : received 1024 bytes instead of 256'

- id: nccl.peer-gone
  cause: unknown
  role: witness
  explanation: a peer of this rank went away
  patterns:
    - 'Connection closed by remote peer (?P<peer>[\w.-]+)'
    - 'ncclRemoteError|remote process exited or there was a network error'
    - 'gloo/transport/.*(?:Connection (?:closed|reset) by peer|Read error|Socket closed)'
    - '(?:recvValue|sendBytes) failed|Failed to check the "should dump" flag|[Ff]ailed to recv, got 0 bytes'
  advice:
    - text: Look in the output of the other ranks for the first to fail.
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/misc/socket.cc
  examples:
    match:
      - 'NCCL WARN socketProgress: Connection closed by remote peer n04<40112>'

- id: nccl.failed
  cause: comm-library
  role: witness
  confidence: low
  explanation: a call to NCCL failed
  patterns:
    - 'NCCL (?:error|failure|Error)\b'
    - 'nccl(?:System|Internal|UnhandledCuda)Error|ncclInvalid(?:Usage|Argument)'
  unless:
    - 'remote process exited'
  advice:
    - text: Run it again to see why.
      command: export NCCL_DEBUG=WARN
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/init.cc
  examples:
    match:
      - 'torch.distributed.DistBackendError: NCCL error in: ProcessGroupNCCL.cpp:1275, internal error, NCCL version 2.19.3'
    no_match:
      - 'NCCL error: remote process exited or there was a network error'

- id: nccl.watchdog
  cause: hang
  role: witness
  confidence: medium
  explanation: a collective timed out because some rank never joined it
  patterns:
    - 'Watchdog caught collective operation timeout'
    - 'watchdog got stuck for \d+ seconds'
    - 'Heartbeat monitor timed out'
    - 'Timed out waiting \d+ ?ms for (?:recv|send) operation'
    - 'failed to pass monitoredBarrier'
  advice:
    - text: 'Find the rank that is missing from the timeouts: it was stuck, slow, or in another branch.'
      command: export NCCL_DEBUG=INFO TORCH_DISTRIBUTED_DEBUG=DETAIL
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp
  examples:
    match:
      - '[rank3]:[E ProcessGroupNCCL.cpp:563] [Rank 3] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=812, OpType=ALLREDUCE, Timeout(ms)=600000)'

- id: nccl.teardown
  role: aftermath
  explanation: PyTorch took the process down after a collective failed
  patterns:
    - 'Some NCCL operations have failed or timed out'
    - 'To avoid data inconsistency, we are taking the entire process down'
    - 'NCCL communicator was aborted'
    - '(?:watchdog thread terminated with|NCCL watchdog thread terminated with) exception'
    - 'terminate called after throwing an instance of ''c10::Dist\w+'''
    - '(?:Timeout at NCCL work|Exception \(either an error or timeout\) detected by watchdog|Received a dump signal|Observed flight recorder dump signal)'
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/distributed/c10d/ProcessGroupNCCL.cpp
  examples:
    match:
      - '[E ProcessGroupNCCL.cpp:577] [Rank 3] To avoid data inconsistency, we are taking the entire process down.'

- id: nccl.warning
  cause: comm-library
  role: witness
  confidence: low
  general: true
  explanation: NCCL reported a problem
  patterns:
    - 'NCCL WARN (?P<detail>.+)'
  advice:
    - text: Run it again to see what led up to it.
      command: export NCCL_DEBUG=INFO
  source: https://github.com/NVIDIA/nccl/blob/HEAD/src/debug.cc
  examples:
    match:
      - 'graph/topo.h:230 NCCL WARN Could not find NET with id 0'

- id: horovod.stall
  cause: hang
  confidence: medium
  explanation: some ranks never joined a collective
  patterns:
    - 'were submitted to be reduced, gathered or broadcasted by subset of ranks'
    - 'One or more rank \(marked by "!"\) is stalled'
  advice:
    - text: The line names the missing ranks. Make every rank call the same collectives.
  source: https://github.com/horovod/horovod/issues/100
  examples:
    match:
      - 'WARNING: One or more tensors were submitted to be reduced, gathered or broadcasted by subset of ranks and are waiting for remainder of ranks for more than 60 seconds.'

- id: nvshmem.setup
  cause: comm-setup
  confidence: medium
  explanation: NVSHMEM or another one-sided library could not start
  patterns:
    - '(?i)(?:nvshmem|shmem|armci|dmapp|oneCCL|CCL_ERROR)\w*.{0,60}(?:init(?:ialization)?|bootstrap|transport map|topo)\w* (?:has )?failed'
  advice:
    - text: Check that it was built for this launcher and network.
  source: https://github.com/NVIDIA/nvshmem/blob/HEAD/src/host/init/init.cu
  examples:
    match:
      - 'src/host/init/init.cu:1035: non-zero status: 7 nvshmem_bootstrap failed'
