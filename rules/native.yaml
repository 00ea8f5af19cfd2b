# The runtimes of C, C++, Rust and Go.

- id: glibc.heap
  cause: app-crash
  severity: fatal
  explanation: the program corrupted its heap
  patterns:
    - 'double free or corruption'
    - '\b(?:free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): (?:invalid|corrupted|double free|unaligned|memory corruption|mismatching|unsorted|smallbin|too many)'
    - 'corrupted (?:size vs\. prev_size|double-linked list)'
    - '\*\*\* glibc detected \*\*\*'
    - 'sysmalloc: Assertion|malloc assertion failure'
  unless:
    - 'Error in .(?:\S*/)?(?:orted|prted|orterun|mpirun)'''
  advice: &sanitize
    - text: It wrote out of bounds, or freed something twice. Build with -g -fsanitize=address, or run it under valgrind.
  source: https://github.com/bminor/glibc/blob/HEAD/malloc/malloc.c
  examples:
    match:
      - 'free(): invalid next size (fast)'

- id: glibc.overflow
  cause: app-crash
  severity: fatal
  explanation: the program overran a buffer
  patterns:
    - '\*\*\* (?:stack smashing|buffer overflow) detected \*\*\*'
    - 'ERROR: AddressSanitizer: (?P<detail>[\w-]+)'
  advice: *sanitize
  source: https://github.com/bminor/glibc/blob/HEAD/debug/stack_chk_fail.c
  examples:
    match:
      - '*** stack smashing detected ***: terminated'

- id: glibc.assertion
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: an assertion of the program failed
  patterns:
    - ':\d+: .*Assertion [`''‘](?P<detail>.*)[''’] failed'
  unless:
    - 'thread: \[\d+,|(?:pami|openmpi|ompi|opal|mpich|mvapich|libfabric|prov|psm2|ucx)[\w.-]*/'
  advice:
    - text: The file and line that are named show what it expected.
  source: https://github.com/bminor/glibc/blob/HEAD/assert/assert.c
  examples:
    match:
      - "solver: mesh.c:41: refine: Assertion `cells > 0' failed."
    no_match:
      - "Loss.cu:250: nll_loss: block: [0,0,0], thread: [3,0,0] Assertion `t >= 0' failed."

- id: cxx.bad-alloc
  cause: memory-exhausted
  explanation: the program could not allocate memory
  patterns:
    - 'std::bad_alloc|St9bad_alloc'
    - 'Kokkos.*Host.* failed to allocate'
  unless:
    - '(?i)cuda|\brmm|\bhip'
  advice:
    - text: Ask for more memory, or run fewer processes on each node.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libstdc++-v3/libsupc++/vterminate.cc
  examples:
    match:
      - "terminate called after throwing an instance of 'std::bad_alloc'"
    no_match:
      - 'what():  std::bad_alloc: cudaErrorMemoryAllocation: out of memory'

- id: cxx.bad-length
  cause: app-error
  explanation: the program asked for an impossible size, which is a bug and not a lack of memory
  patterns:
    - 'std::(?:bad_array_new_length|length_error)'
  advice:
    - text: Look for a size that is computed in 32 bits, is negative, or is read before it is set.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libstdc++-v3/libsupc++/vterminate.cc
  examples:
    match:
      - "terminate called after throwing an instance of 'std::length_error'"

- id: cxx.uncaught
  cause: app-crash
  role: aftermath
  confidence: medium
  context: below
  blame: unknown
  explanation: the program aborted on an exception that nothing caught
  patterns:
    - 'terminate called (?:after throwing an instance of ''(?P<detail>[^'']+)|without an active exception|recursively)'
    - 'terminating (?:with|due to) uncaught exception'
  advice:
    - text: The line that begins with what() gives the reason.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libstdc++-v3/libsupc++/vterminate.cc
  examples:
    match:
      - "terminate called after throwing an instance of 'std::runtime_error'"

- id: cxx.what
  cause: app-crash
  confidence: medium
  general: true
  blame: unknown
  explanation: the program aborted on an exception that nothing caught
  patterns:
    - '^what\(\): +(?P<detail>.+)'
  unless:
    - 'Connection (?:reset|closed) by (?:remote )?peer|Broken pipe'
  advice:
    - text: Build with -g, and catch the throw in gdb.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/libstdc++-v3/libsupc++/vterminate.cc
  examples:
    match:
      - '  what():  vector::_M_range_check: __n (which is 4) >= this->size() (which is 4)'

- id: native.stack-overflow
  cause: resource-limit
  explanation: the program overflowed its stack
  patterns:
    - 'forrtl: severe \(170\)'
    - 'has overflowed its stack'
    - '(?i)(?:fatal (?:runtime )?error|Error): (?:C )?stack (?:overflow|usage)'
    - 'segfault from C stack overflow'
  advice:
    - text: Raise the limit, and OMP_STACKSIZE for threads. If it recurses without end, no limit will do.
      command: ulimit -s unlimited
  source: https://github.com/bminor/glibc/blob/HEAD/manual/resource.texi
  examples:
    match:
      - 'forrtl: severe (170): Program Exception - stack overflow'

- id: rust.panic
  cause: app-error
  confidence: medium
  context: below
  explanation: the program panicked
  patterns:
    - 'thread ''[^'']*''(?: \(\d+\))? panicked at'
  advice:
    - text: Run it again for a backtrace.
      command: export RUST_BACKTRACE=1
  source: https://github.com/rust-lang/rust/blob/HEAD/library/std/src/panicking.rs
  examples:
    match:
      - "thread 'main' panicked at src/main.rs:41:9:"

- id: go.panic
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: the program panicked
  patterns:
    - '^panic: (?P<detail>.+)'
  advice:
    - text: The first goroutine of the trace shows where.
  source: https://github.com/golang/go/blob/HEAD/src/runtime/panic.go
  examples:
    match:
      - 'panic: runtime error: index out of range [4] with length 4'

- id: blas.argument
  cause: app-error
  confidence: medium
  severity: warning
  explanation: BLAS or LAPACK was given an invalid argument
  patterns:
    - 'On entry to +\w+ *,? parameter number +\d+ had an illegal value'
    - 'MKL ERROR: Parameter \d+ was incorrect on entry to'
  advice:
    - text: Look for NaNs in the matrix, and for a mix of 32-bit and 64-bit integers.
  source: https://github.com/Reference-LAPACK/lapack/blob/HEAD/SRC/xerbla.f
  examples:
    match:
      - ' ** On entry to DLASCL parameter number  4 had an illegal value'

- id: openblas.threads
  cause: resource-limit
  severity: fatal
  explanation: OpenBLAS was run with more threads than it was built for
  patterns:
    - 'tried to allocate too many memory regions'
  advice:
    - text: Give it fewer threads.
      command: export OPENBLAS_NUM_THREADS=1
  source: https://github.com/OpenMathLib/OpenBLAS/blob/HEAD/driver/others/memory.c
  examples:
    match:
      - 'BLAS : Program is Terminated. Because you tried to allocate too many memory regions.'
