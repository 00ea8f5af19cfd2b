# PyTorch, TensorFlow, JAX, and the tools that run them on many nodes.

- id: torch.child-failed
  role: aftermath
  explanation: a worker failed, and its launcher ended the others
  patterns:
    - 'ChildFailedError'
    - 'failed \(exitcode: (?P<exit>-?\d+)\) local_rank'
    - 'Sending process \d+ closing signal'
    - 'elastic\.multiprocessing\.api\.SignalException|Received \S+ death signal'
    - 'Process(?:Exited|Raised)Exception'
    - 'exits with return code = -?\d+|\] Killing subprocess \d+'
    - '^traceback ?: Signal (?:6|15) '
  advice:
    - text: The worker's own error comes earlier in the output. Exit code -9 means that it was killed, most often for memory.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/distributed/elastic/multiprocessing/errors/__init__.py
  examples:
    match:
      - 'torch.distributed.elastic.multiprocessing.errors.ChildFailedError:'

- id: torch.worker-crashed
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: a worker crashed
  patterns:
    - 'failed \(exitcode: -(?:7|8|11)\) local_rank'
    - 'terminated with signal SIG(?:SEGV|BUS|FPE)'
    - 'DataLoader worker \(pid \d+\) is killed by signal: (?:Segmentation fault|Floating point)'
  advice:
    - text: Run it again to see where.
      command: export PYTHONFAULTHANDLER=1
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/distributed/elastic/multiprocessing/errors/__init__.py
  examples:
    match:
      - 'E0302 10:00:01 api.py:869] failed (exitcode: -11) local_rank: 2 (pid: 4410) of binary: /usr/bin/python'

- id: torch.rendezvous
  cause: comm-setup
  role: witness
  confidence: medium
  explanation: the ranks could not all meet at the start
  patterns:
    - 'Rendezvous(?:Timeout|Connection)Error'
    - 'The client socket has (?:timed out|failed to connect to any network address)'
    - 'Timed out (?:initializing process group|after \d+ seconds waiting for clients)'
    - '(?:DistStoreError|DistNetworkError|RuntimeError): (?:Socket Timeout|connect\(\) timed out|wait timeout after)'
    - 'retrieving ncclUniqueId from \[0\]'
    - 'Gloo connectFullMesh failed'
    - 'gloo.*Unable to find (?:address|interface) for'
  advice:
    - text: Check that MASTER_ADDR names the first node, that all nodes can reach its port, and that as many ranks start as the world size says.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/distributed/c10d/socket.cpp
  examples:
    match:
      - 'torch.distributed.DistStoreError: Timed out after 901 seconds waiting for clients. 1/2 clients joined.'
      - 'RuntimeError: [enforce fail at gloo/transport/tcp/device.cc:83] ifa != nullptr. Unable to find address for: eth0'

- id: torch.port-in-use
  cause: comm-setup
  blame: user
  explanation: the port for the ranks to meet on is taken
  patterns:
    - 'The server socket has failed to listen on any local network address'
    - '(?:Error|Exception)\b.*(?:Address already in use|EADDRINUSE)'
  advice:
    - text: Give each job its own MASTER_PORT, and start one launcher on each node.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/distributed/c10d/socket.cpp
  examples:
    match:
      - 'RuntimeError: The server socket has failed to listen on any local network address. port: 29500'

- id: torch.no-rank
  cause: comm-setup
  blame: user
  explanation: the variables that tell a process its rank are not set
  patterns:
    - 'Error initializing torch\.distributed using env:// rendezvous'
  advice:
    - text: Start it with torchrun, or set RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/distributed/rendezvous.py
  examples:
    match:
      - 'ValueError: Error initializing torch.distributed using env:// rendezvous: environment variable RANK expected, but not set'

- id: torch.loader-killed
  cause: memory-exhausted
  confidence: medium
  explanation: a data loader's worker was killed, most likely for its use of memory
  patterns:
    - 'DataLoader worker \(pid \d+\) is killed by signal: Killed'
  advice:
    - text: Ask for more memory, or lower num_workers.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/DataLoader.cpp
  examples:
    match:
      - 'RuntimeError: DataLoader worker (pid 4410) is killed by signal: Killed.'

- id: torch.loader-died
  cause: unknown
  role: witness
  explanation: a data loader's worker died, and the output does not say why
  patterns:
    - 'DataLoader worker \(pid\(?s?\)? [\d, ]+\) (?:exited unexpectedly|is killed by signal: (?:Terminated|Aborted))'
  advice:
    - text: Run it with num_workers=0 to see the error.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/DataLoader.cpp
  examples:
    match:
      - 'RuntimeError: DataLoader worker (pid(s) 4410) exited unexpectedly'

- id: torch.shared-memory
  cause: resource-limit
  explanation: the data loader's workers ran out of shared memory
  patterns:
    - 'insufficient shared memory \(shm\)'
    - 'dataloader''s workers are out of shared memory'
    - 'unable to (?:write to file|open shared memory object) </torch_'
  advice:
    - text: Give /dev/shm more room, above all in a container, or lower num_workers.
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/DataLoader.cpp
  examples:
    match:
      - 'ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).'

- id: torch.open-files
  cause: resource-limit
  explanation: the data loader ran out of file descriptors
  patterns:
    - 'received 0 items of ancdata'
  advice:
    - text: Raise the limit on open files, or use the file_system sharing strategy.
      command: ulimit -n "$(ulimit -Hn)"
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/utils/data/dataloader.py
  examples:
    match:
      - 'RuntimeError: received 0 items of ancdata'

- id: torch.host-memory
  cause: memory-exhausted
  explanation: PyTorch could not allocate memory on the host
  patterns:
    - 'DefaultCPUAllocator: (?:can''t allocate|not enough) memory: you tried to allocate (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?)'
  advice:
    - text: Ask for more memory, or use smaller tensors.
  source: https://github.com/pytorch/pytorch/blob/HEAD/c10/core/impl/alloc_cpu.cpp
  examples:
    match:
      - "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 68719476736 bytes. Error code 12"

- id: torch.save-failed
  cause: disk-quota
  confidence: medium
  blame: unknown
  explanation: a checkpoint could not be written, most often for lack of space
  patterns:
    - 'PytorchStreamWriter failed writing file'
    - 'inline_container\.cc:\d+\] \. unexpected pos'
  advice:
    - text: Check your quota and the filesystem's free space.
      command: quota -s; df -h .
  source: https://github.com/pytorch/pytorch/blob/HEAD/caffe2/serialize/inline_container.cc
  examples:
    match:
      - 'RuntimeError: PytorchStreamWriter failed writing file data/12: file write failed'

- id: torch.notice
  role: harmless
  explanation: PyTorch printed a warning that healthy jobs print too
  patterns:
    - 'destroy_process_group\(\) was not called before program exit'
    - 'process group has NOT been destroyed'
    - '\[W\d* ?[\d:. ]*socket\.cpp:\d+\]'
    - 'Setting OMP_NUM_THREADS environment variable for each process'
    - 'CUDA kernel errors might be asynchronously reported|Compile with .TORCH_USE_CUDA_DSA'
  source: https://github.com/pytorch/pytorch/blob/HEAD/torch/csrc/distributed/c10d/socket.cpp
  examples:
    match:
      - '[W socket.cpp:663] [c10d] The client socket has failed to connect to [n01]:29500 (errno: 97 - Address family not supported by protocol).'

- id: xla.out-of-memory
  cause: gpu-memory
  explanation: the accelerator ran out of memory
  patterns:
    - 'RESOURCE_EXHAUSTED: (?:Out of memory|Failed to allocate|.*Ran out of memory)(?: while trying to allocate (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?))?'
    - 'OOM when allocating tensor'
    - 'ResourceExhaustedError'
  unless:
    - 'by allocator (?:cpu|mklcpu)'
  advice:
    - text: Use smaller batches. JAX takes most of the GPU when it starts, so processes that share one need XLA_PYTHON_CLIENT_PREALLOCATE=false.
  source: https://github.com/jax-ml/jax/blob/HEAD/docs/gpu_memory_allocation.rst
  examples:
    match:
      - 'jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 8589934592 bytes.'
    no_match:
      - 'OOM when allocating tensor with shape[9] on /device:CPU:0 by allocator cpu'

- id: xla.coordination
  cause: comm-setup
  role: witness
  confidence: medium
  explanation: JAX's processes could not all reach their coordinator
  patterns:
    - 'DEADLINE_EXCEEDED: (?:Barrier timed out|Deadline Exceeded)'
  advice:
    - text: Check the coordinator's address, and that as many processes start as were declared.
  source: https://github.com/ayaka14732/llama-2-jax/issues/20
  examples:
    match:
      - 'XlaRuntimeError: DEADLINE_EXCEEDED: Barrier timed out. Id: PjRT_Client_Connect'

- id: xla.toolkit
  cause: environment
  explanation: XLA cannot find a part of the CUDA toolkit
  patterns:
    - 'libdevice not found at'
    - 'DNN library (?:initialization failed|is not found)'
    - 'Unable to initialize backend ''cuda''.*set JAX_PLATFORMS'
  advice:
    - text: Load the CUDA and cuDNN that this build was made for.
  source: https://github.com/jax-ml/jax/blob/HEAD/docs/installation.md
  examples:
    match:
      - 'XlaRuntimeError: FAILED_PRECONDITION: DNN library initialization failed. Look at the errors above for more details.'

- id: tensorflow.notice
  role: harmless
  explanation: TensorFlow or JAX printed a start-up message that healthy jobs print too
  patterns:
    - 'Unable to register cu(?:DNN|FFT|BLAS) factory'
    - 'Could not load dynamic library '''
    - 'failed call to cuInit'
    - 'TF-TRT Warning|computation placer already registered'
    - 'ran out of memory trying to allocate .*(?:not a failure|freed_by_count)'
    - '(?:cuda_driver|cuda_executor)\.cc:\d+\] [Ff]ailed to allocate'
    - 'Unable to initialize backend ''(?:tpu|rocm|tpu_driver)'
    - '^[IW] (?:tensorflow|external)/'
    - 'Error occurred when finalizing GeneratorDataset iterator'
  unless:
    - 'unable to create StreamExecutor'
  source: https://github.com/tensorflow/tensorflow/issues/62075
  examples:
    match:
      - '2026-03-02 10:00:01.120: E external/local_xla/xla/stream_executor/cuda/cuda_dnn.cc:9261] Unable to register cuDNN factory'

- id: vllm.memory
  cause: gpu-memory
  explanation: the model and its cache do not fit on the GPU
  patterns:
    - 'No available memory for the cache blocks'
    - 'larger than the (?:maximum number of tokens that can be stored in|available) KV cache'
    - 'Free memory on device .* is less than desired GPU memory utilization'
  advice:
    - text: Lower max_model_len, change gpu_memory_utilization, or use more GPUs.
  source: https://github.com/vllm-project/vllm/blob/HEAD/vllm/v1/core/kv_cache_utils.py
  examples:
    match:
      - 'ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`'

- id: ray.memory
  cause: memory-exhausted
  explanation: Ray killed a task because the node was low on memory
  patterns:
    - 'killed due to (?:the node running low on memory|memory pressure)'
  advice:
    - text: Ask for more memory, or run fewer tasks at once.
  source: https://github.com/ray-project/ray/blob/HEAD/doc/source/ray-core/scheduling/ray-oom-prevention.rst
  examples:
    match:
      - 'ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.'

- id: dask.memory
  cause: memory-limit
  confidence: medium
  explanation: a Dask worker passed its share of memory
  patterns:
    - '[Ww]orker .*exceeded \d+% memory budget'
  advice:
    - text: Use smaller chunks, or fewer workers with more memory each.
  source: https://github.com/dask/distributed/blob/HEAD/distributed/worker_memory.py
  examples:
    match:
      - 'distributed.nanny.memory - WARNING - Worker tcp://10.1.0.4:40112 (pid=4410) exceeded 95% memory budget. Restarting...'

- id: training.diverged
  cause: app-error
  confidence: medium
  explanation: the training diverged
  patterns:
    - '(?i)\bloss is (?:nan|inf)\b.*(?:stop|abort|exit)'
    - 'Current loss scale already at minimum'
  advice:
    - text: Lower the learning rate, and check the data for NaNs.
  source: https://github.com/deepspeedai/DeepSpeed/blob/HEAD/deepspeed/runtime/fp16/loss_scaler.py
  examples:
    match:
      - 'Loss is nan, stopping training'

- id: submitit.preempted
  cause: preempted
  role: ending
  explanation: the job was preempted
  patterns:
    - 'Caught signal \S+ on \S+ this job is preempted'
  advice:
    - text: submitit requeues a job that can save its state. Resubmit any other as it is.
  source: https://github.com/facebookincubator/submitit/blob/HEAD/submitit/core/job_environment.py
  examples:
    match:
      - 'submitit WARNING (2026-03-02 10:00:01,120) - Caught signal SIGUSR2 on n01: this job is preempted.'

- id: submitit.timed-out
  cause: time-limit
  role: ending
  explanation: the job was about to reach its time limit
  patterns:
    - 'Caught signal \S+ on \S+ this job is timed-out|not requeued because: timed-out'
  advice:
    - text: Raise timeout_min, or give the function a checkpoint method so that submitit can requeue it.
  source: https://github.com/facebookincubator/submitit/blob/HEAD/submitit/core/job_environment.py
  examples:
    match:
      - 'submitit WARNING (2026-03-02 10:00:01,120) - Caught signal SIGUSR2 on n01: this job is timed-out.'
