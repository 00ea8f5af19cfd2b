# NVIDIA's and AMD's runtimes, whichever framework passes their messages on.

- id: gpu.out-of-memory
  cause: gpu-memory
  explanation: the GPU ran out of memory
  patterns:
    - '(?:CUDA|HIP|XPU) out of memory\.?(?: Tried to allocate (?:more than )?(?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?))?'
    - '(?:CUDA|[Cc]uda|HIP|\bhip[A-Z]|\bcu[A-Z]|GPU).{0,80}\bout of memory'
    - '(?:CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|hipErrorOutOfMemory|hipErrorMemoryAllocation|ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY|CL_MEM_OBJECT_ALLOCATION_FAILURE)'
    - '(?:CUBLAS|CUDNN|CUSPARSE|CUSOLVER|HIPBLAS)_STATUS_ALLOC_FAILED|CUFFT_ALLOC_FAILED'
    - '(?:torch|cupy)\.[\w.]*OutOfMemoryError'
    - 'Failed to CUDA (?:malloc|calloc)'
    - 'Kokkos.*(?:Cuda|HIP).* failed to allocate'
    - '(?i)(?:insufficient|not enough|out of) (?:free )?(?:(?:GPU|device) memory|memory on (?:the )?(?:accelerator|device|GPU))'
    - '(?:cudaMalloc|hipMalloc|cuMemAlloc)\w*(?:\(.*\))?:? (?:of \S+ \w+ |call )?(?:[Ff]ailed|returned error 2\b)'
    - 'std::bad_alloc.*(?:CUDA|cuda|RMM|rmm)|rmm::(?:out_of_memory|bad_alloc)'
    - '(?i)(?:device|GPU) does not have enough memory'
    - '(?:UR_RESULT|PI)_ERROR_OUT_OF_DEVICE_MEMORY|VK_ERROR_OUT_OF_DEVICE_MEMORY'
    - 'Out of memory allocating (?P<bytes>\d+ bytes) of device memory'
    - 'out of memory in \S*(?:/(?:acc|cuda|gpu|hip)/|\.cuh?\b)'
  unless:
    - '(?i)\bif\b|\bavoid|\bprevent|\bmay \b|\bmight\b|in case'
    - '(?i)memory\?'
  advice:
    - text: Use smaller batches or a smaller problem on each GPU, or GPUs with more memory. Check that ranks do not share one.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 39.39 GiB'
      - 'RuntimeError: CUDA error: out of memory'
      - 'call to cuMemAlloc returned error 2: Out of memory in cudaErrorMemoryAllocation'
      - 'level_zero backend failed with error: 39 (UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)'
      - 'Out of memory allocating 4294967296 bytes of device memory'
      - 'ERROR: out of memory in /opt/relion/src/acc/acc_projector_impl.h at line 74'
    no_match:
      - 'If you see CUDA out of memory, lower the batch size'

- id: gpu.ecc
  cause: gpu-fault
  severity: fatal
  explanation: the GPU's memory had an uncorrectable error
  patterns:
    - '(?i)uncorrectable ECC error (?:encountered|detected)'
    - 'CUDA_ERROR_ECC_UNCORRECTABLE|cudaErrorECCUncorrectable|hipErrorECCNotCorrectable'
    - 'HW Exception by GPU .*reason ?: ?ECC'
    - '[DS]RAM ECC failure'
  advice: &bad-gpu
    - text: Resubmit on other nodes, and tell the administrators which node it was.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
    no_match:
      - 'GPU  Name  Persistence-M  Bus-Id  Disp.A  Volatile Uncorr. ECC'

- id: gpu.nvlink
  cause: gpu-fault
  severity: fatal
  explanation: an NVLink between GPUs had an uncorrectable error
  patterns:
    - '(?i)uncorrectable NVLink error'
    - 'CUDA_ERROR_NVLINK_UNCORRECTABLE|cudaErrorNvlinkUncorrectable'
    - 'Invalid access of peer GPU memory over nvlink or a hardware error'
  advice: *bad-gpu
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution'
    no_match:
      - 'GPU 0: NVLink is up'

- id: gpu.lost
  cause: gpu-fault
  severity: fatal
  explanation: the GPU's driver reports that a GPU has failed
  patterns:
    - 'GPU has fallen off the bus'
    - 'GPU is lost|NVMLError_GpuIsLost'
    - 'Unable to determine the device handle for (?:GPU|gpu)'
    - '(?i)GPU requires reset'
    - 'Xid \([^)]*\): (?:48|62|64|74|79|94|95|109|119|120|140|143),'
    - 'RmInitAdapter failed|rm_init_adapter failed'
    - 'GPU_IS_LOST|GPU_RESET_REQUIRED'
    - '(?i)\bXid:? ?(?:48|74|79|94|95|119|120)\b'
    - 'SXid \([^)]*\): \d+, Fatal'
    - 'amdgpu.*(?:uncorrectable hardware error|GPU reset\(\d+\) failed)'
    - 'NV_ERR_(?:RESET_REQUIRED|GPU_IS_LOST)|DCGM_FR_(?:UNCONTAINED_ERROR|VOLATILE_DBE|ROW_REMAP|NVLINK|XID)'
    - '(?i)row[- ]remap\w* fail\w*\W+(?:occurred\W+)?(?:yes|true)|infoROM is corrupted|double[- ]bit ECC error'
  unless:
    - '(?i)\bif\b|\bcheck\w* for\b|\bno (?:Xid|double)|: *0$'
  advice: *bad-gpu
  source: https://github.com/NVIDIA/open-gpu-kernel-modules
  examples:
    match:
      - 'Unable to determine the device handle for GPU0000:4B:00.0: Unknown Error'
    no_match:
      - 'Double Bit ECC errors : 0'
      - 'NVRM: Xid (PCI:0000:4b:00): 13, pid=4410, Graphics SM Warp Exception'

- id: gpu.node-not-ready
  cause: gpu-fault
  confidence: medium
  explanation: the node's GPU driver or fabric manager is not in working order
  patterns:
    - 'Failed to initialize NVML: (?:Driver/library version mismatch|Unknown Error)'
    - '(?i)(?:error 802|CUDA|cudaGetDeviceCount).*system not yet initialized'
    - 'CUDA_ERROR_SYSTEM_NOT_READY|cudaErrorSystemNotReady'
  advice: *bad-gpu
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized'

- id: gpu.hang
  cause: gpu-fault
  confidence: medium
  blame: unknown
  severity: fatal
  explanation: the GPU hung and was reset; a kernel that never ends can cause that too
  patterns:
    - 'HW Exception by GPU .*GPU Hang'
    - 'HSA_STATUS_ERROR_HW_EXCEPTION|amdgpu.*(?:GPU reset begin|ring \S+ timeout)'
  advice:
    - text: Resubmit. If it happens on other nodes too, look at the program.
  source: https://github.com/ROCm/ROCR-Runtime/blob/HEAD/runtime/hsa-runtime/core/runtime/runtime.cpp
  examples:
    match:
      - 'HW Exception by GPU node-4 (Agent handle: 0x55d1c0) reason :GPU Hang'

- id: gpu.unknown-error
  cause: gpu-fault
  confidence: medium
  blame: unknown
  explanation: the GPU's driver failed without saying why
  patterns:
    - '(?:CUDA|[Cc]uda) (?:runtime )?(?:error|failure)\W+(?:\(?\d+\)?\W+)?unknown error'
    - 'CUDA unknown error|CUDA_ERROR_UNKNOWN|cudaErrorUnknown'
    - 'cudaGetDeviceCount.*(?:initialization error|unknown error)|(?:UR|ZE)_RESULT_ERROR_DEVICE_LOST'
  unless:
    - ': [EWI] \S+\.cc:\d+\]'
  advice:
    - text: Resubmit on another node. If that works, tell the administrators which node failed.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: unknown error'
      - 'Failed during cudaGetDeviceCount: initialization error'

- id: gpu.busy
  cause: gpu-fault
  confidence: medium
  blame: unknown
  explanation: the GPU is unavailable, because it has failed or another process holds it
  patterns:
    - 'CUDA-capable device(?:s|\(s\))? (?:are|is/are|is) busy or unavailable'
    - 'cudaErrorDevicesUnavailable|CUDA_ERROR_DEVICE_UNAVAILABLE'
  advice:
    - text: 'In exclusive mode only one process may use a GPU: give each rank its own. If each has, tell the administrators.'
      command: nvidia-smi
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable'

- id: gpu.bad-access
  cause: app-crash
  explanation: a GPU kernel made an invalid memory access
  patterns:
    - 'an illegal (?:memory access|instruction) was encountered'
    - 'CUDA_ERROR_(?:ILLEGAL_ADDRESS|MISALIGNED_ADDRESS|ILLEGAL_INSTRUCTION)|cudaErrorIllegalAddress|hipErrorIllegalAddress'
    - '(?:CUDA|[Cc]uda).{0,40}misaligned address'
    - 'Illegal address during kernel execution'
    - 'Memory access fault by GPU'
    - 'HSA_STATUS_ERROR_(?:MEMORY_APERTURE_VIOLATION|MEMORY_FAULT|ILLEGAL_INSTRUCTION|EXCEPTION)'
  unless:
    - 'RAM ECC failure'
  advice:
    - text: This is nearly always a bug, such as an index out of range. On NVIDIA GPUs, find the kernel with compute-sanitizer or CUDA_LAUNCH_BLOCKING=1.
  doubt:
    - text: 'If the same job runs on other nodes, this node''s GPU or driver is at fault: tell the administrators which node it was.'
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: an illegal memory access was encountered'
      - 'Memory access fault by GPU node-4 (Agent handle: 0x55d1c0) on address 0x7f21. Reason: Page not present or supervisor privilege.'
    no_match:
      - 'Memory access fault by GPU node-4 on address 0x7f21. Reason: DRAM ECC failure.'

- id: gpu.launch-failure
  cause: app-crash
  confidence: medium
  blame: unknown
  explanation: a GPU kernel failed while it ran
  patterns:
    - 'unspecified launch failure'
    - 'CUDA_ERROR_LAUNCH_(?:FAILED|TIMEOUT)|the launch timed out and was terminated'
  advice:
    - text: Usually a bad memory access. If it happens on one node only, tell the administrators.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: unspecified launch failure'

- id: gpu.device-assert
  cause: app-error
  explanation: an assertion failed in a GPU kernel
  patterns:
    - 'device-side assert triggered'
    - 'block: \[\d+,\d+,\d+\], thread: \[\d+,\d+,\d+\],? Assertion'
  advice:
    - text: Usually an index or a label is out of range. Run it again to see where.
      command: export CUDA_LAUNCH_BLOCKING=1
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: device-side assert triggered'

- id: gpu.bad-launch
  cause: app-error
  explanation: a GPU kernel was launched with sizes that the GPU does not allow
  patterns:
    - 'invalid configuration argument'
    - 'too many resources requested for launch'
  advice:
    - text: 'Check the grid and block sizes: one may be zero or too large.'
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'CUDA error: invalid configuration argument'

- id: gpu.wrong-architecture
  cause: environment
  explanation: the program is not built for this kind of GPU
  patterns:
    - 'no kernel image is available for execution'
    - 'invalid device function'
    - 'CUDA_ERROR_NO_BINARY_FOR_GPU|hipErrorNoBinaryForGpu|HSA_STATUS_ERROR_INVALID_ISA'
    - 'PTX was compiled with an unsupported toolchain|CUDA_ERROR_UNSUPPORTED_PTX_VERSION'
    - 'Unsupported gpu architecture'
    - 'rocBLAS error: (?:Cannot read|Could not) .*Tensile'
  advice:
    - text: Rebuild it for this GPU's architecture, or ask for the kind that it was built for.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: no kernel image is available for execution on the device'

- id: gpu.old-driver
  cause: environment
  explanation: the GPU's driver or toolkit does not fit the CUDA that the program uses
  patterns:
    - 'CUDA driver version is insufficient'
    - 'The NVIDIA driver on your system is too old'
    - 'cudaErrorInsufficientDriver|CUDA_ERROR_SYSTEM_DRIVER_MISMATCH'
    - 'system has unsupported display driver / cuda driver combination'
    - 'forward compatibility was attempted on non supported HW'
    - 'Loaded runtime CuDNN library: \S+ but source was compiled with|cuDNN version incompatibility'
    - 'The detected CUDA version \S+ mismatches|CUDA_HOME environment variable is not set|CUDA (?:Setup|SETUP) failed despite GPU|was built for:? PyTorch|compiled with different CUDA (?:major )?versions'
  advice:
    - text: Use a CUDA no newer than the driver supports, on a node that has a GPU.
      command: nvidia-smi
  doubt:
    - text: 'If the same job runs on other nodes, this node''s GPU or driver is at fault: tell the administrators which node it was.'
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'CUDA driver version is insufficient for CUDA runtime version'

- id: gpu.none-visible
  cause: environment
  explanation: the program found no GPU, or not the one that it asked for
  patterns:
    - 'no (?:CUDA|ROCm)-capable device is detected'
    - 'No (?:CUDA|HIP) GPUs are available'
    - 'Found no NVIDIA driver on your system'
    - 'invalid device ordinal'
    - 'cudaErrorNoDevice|hipErrorNoDevice|CUDA_ERROR_NO_DEVICE'
    - 'Torch not compiled with CUDA enabled'
    - 'torch\.cuda\.is_available\(\) is False'
    - 'only supported with GPUs, no GPUs found|No supported gpu backend found'
  advice:
    - text: Ask the scheduler for GPUs, number them from 0 within the job, and use a build with GPU support.
  doubt:
    - text: 'If the same job runs on other nodes, this node''s GPU or driver is at fault: tell the administrators which node it was.'
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: No CUDA GPUs are available'

- id: gpu.no-smi
  cause: environment
  severity: warning
  confidence: medium
  blame: unknown
  explanation: nvidia-smi found no driver or no GPU
  patterns:
    - 'NVIDIA-SMI has failed because it couldn''t communicate'
    - '^No devices were found$'
  advice:
    - text: Ask the scheduler for a GPU. If the job has one, tell the administrators.
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."

- id: gpu.library
  cause: app-error
  confidence: medium
  explanation: a GPU library failed
  patterns:
    - '(?P<detail>(?:CUBLAS|CUDNN|CUSOLVER|CUSPARSE)_STATUS_(?:EXECUTION_FAILED|INTERNAL_ERROR|NOT_INITIALIZED|NOT_SUPPORTED|INVALID_VALUE|BAD_PARAM))'
  advice:
    - text: This often hides a full GPU or an earlier bad index. Run it again to see where.
      command: export CUDA_LAUNCH_BLOCKING=1
  doubt:
    - text: 'If the same job runs on other nodes, this node''s GPU or driver is at fault: tell the administrators which node it was.'
  source: https://github.com/pytorch/pytorch/blob/HEAD/aten/src/ATen/cuda/Exceptions.cpp
  examples:
    match:
      - 'RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED'

- id: gpu.rocm-resources
  cause: gpu-memory
  confidence: medium
  explanation: ROCm ran out of GPU memory or queues
  patterns:
    - 'HSA_STATUS_ERROR_OUT_OF_RESOURCES'
  advice:
    - text: Use less memory on each GPU, or fewer ranks on each.
  source: https://github.com/ROCm/ROCR-Runtime/blob/HEAD/runtime/hsa-runtime/core/runtime/hsa.cpp
  examples:
    match:
      - 'Callback: Queue 0x7f21 Aborting with error : HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed to allocate the necessary resources.'

- id: gpu.offload
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: a region could not be run on the GPU
  patterns:
    - '(?i)omptarget (?:fatal )?error.*(?:failure of target construct|Consult)'
    - 'Accelerator Fatal Error: (?P<detail>.+)'
  unless:
    - '(?i)out of memory|illegal address'
  advice:
    - text: Check that it is built for this GPU, and that all its data is mapped.
  source: https://github.com/llvm/llvm-project/blob/HEAD/offload/libomptarget/interface.cpp
  examples:
    match:
      - 'Libomptarget fatal error 1: failure of target construct while offloading is mandatory'

- id: gpu.error
  cause: app-error
  confidence: medium
  general: true
  blame: unknown
  explanation: a call to the GPU's runtime failed
  patterns:
    - '(?:CUDA|Cuda|HIP) (?:[Rr]untime |[Dd]river |API )?(?:[Ee]rror|ERROR|failure)\b:? ?(?P<detail>.*)'
    - '\b(?:cudaError|hipError)[A-Z]\w+|\bCUDA_ERROR_\w+'
    - '\b(?:UR|ZE)_RESULT_ERROR_\w+'
  unless:
    - '(?i)\bno error|\bif\b|\bchecking\b|-D\w|cudaErrorPeerAccessAlreadyEnabled'
  advice:
    - text: Run it again so that errors are reported where they happen.
      command: export CUDA_LAUNCH_BLOCKING=1
  doubt:
    - text: 'If the same job runs on other nodes, this node''s GPU or driver is at fault: tell the administrators which node it was.'
  source: https://github.com/NVIDIA/cuda-python/blob/b6eec508f1e30aebf7b3b93562e254d4e80cdb43/cuda_core/cuda/core/_utils/runtime_cuda_error_explanations.py
  examples:
    match:
      - 'RuntimeError: CUDA error: invalid argument'
      - 'zeKernelCreate failed: ZE_RESULT_ERROR_INVALID_KERNEL_NAME'
    no_match:
      - 'CUDA error: no error'

- id: gpu.xid-application
  cause: app-crash
  confidence: medium
  explanation: the GPU's driver caught a fault that programs usually cause
  patterns:
    - 'Xid \([^)]*\): (?:13|31|43),'
  advice:
    - text: Look for an index out of range with compute-sanitizer. Suspect the GPU only if other programs fail on it too.
  source: https://github.com/NVIDIA/open-gpu-kernel-modules
  examples:
    match:
      - 'NVRM: Xid (PCI:0000:4b:00): 31, pid=4410, name=solver, Ch 00000008, MMU Fault'
