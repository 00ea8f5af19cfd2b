# The dynamic loader, and compilers and linkers run inside a job.

- id: loader.missing-library
  cause: environment
  severity: fatal
  blame: unknown
  explanation: a shared library was not found
  patterns:
    - 'error while loading shared libraries: (?P<detail>[^\s:]+)'
  unless:
    - 'failed to map segment|Input/output error|Stale file handle|Cannot allocate memory|Error 24'
  advice: &same-modules
    - text: Load the module that provides {detail|the library} in the job script, and see what the program resolves on a compute node.
      command: ldd {program}
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-load.c
  examples:
    match:
      - './solver: error while loading shared libraries: libhdf5.so.200: cannot open shared object file: No such file or directory'
    no_match:
      - './solver: error while loading shared libraries: libm.so.6: failed to map segment from shared object'

- id: loader.dlopen
  cause: environment
  confidence: medium
  blame: unknown
  explanation: a shared library could not be loaded
  patterns:
    - '(?P<detail>[^\s:]+): cannot open shared object file'
  unless:
    - 'error while loading|(?i)warn|ignor|NCCL INFO|^W\d{4} |: W |^W '
  advice: *same-modules
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-load.c
  examples:
    match:
      - 'OSError: libcudnn.so.8: cannot open shared object file: No such file or directory'
    no_match:
      - 'Warning: libfoo.so: cannot open shared object file'

- id: loader.symbol-version
  cause: environment
  explanation: the program needs a newer library than the one that was found
  patterns:
    - 'version .(?P<detail>[A-Z][\w.]+)'' not found'
    - 'FATAL: kernel too old'
    - 'HDF5 library version mismatched error'
  advice:
    - text: Load the compiler module that it was built with, or rebuild it on this system.
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-version.c
  examples:
    match:
      - "./solver: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.29' not found (required by ./solver)"
      - 'Warning! ***HDF5 library version mismatched error***'

- id: loader.undefined-symbol
  cause: environment
  explanation: a library lacks a symbol, so it is not the version that the program was built with
  patterns:
    - 'undefined symbol: (?P<detail>[^\s,'']{1,60})'
    - ': relocation error: '
  unless:
    - '(?i)warn|ignored|NCCL INFO'
  advice: *same-modules
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-lookup.c
  examples:
    match:
      - './solver: symbol lookup error: ./solver: undefined symbol: ompi_mpi_comm_world'
    no_match:
      - 'Warning: plugin.so: undefined symbol: init_hooks'

- id: loader.bad-object
  cause: environment
  explanation: a library is damaged, or built for another architecture
  patterns:
    - 'wrong ELF class|invalid ELF header|: file too short|ELF load command'
    - 'cannot allocate memory in static TLS block'
    - 'Invalid MEX-file '
  advice: *same-modules
  doubt:
    - text: 'If the same script worked before and you changed nothing, the site''s software has changed or this node lacks it: tell the administrators.'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-load.c
  examples:
    match:
      - 'ImportError: /opt/lib/libmesh.so: invalid ELF header'
      - 'Invalid MEX-file ''/opt/fit.mexa64'': Access is denied.'

- id: loader.cannot-map
  cause: memory-exhausted
  confidence: medium
  explanation: a library could not be mapped, for want of address space or because its filesystem forbids it
  patterns:
    - 'failed to map segment from shared object'
  advice:
    - text: Raise the limit on virtual memory, and check that the library is not on a noexec mount.
      command: ulimit -v
  source: https://github.com/bminor/glibc/blob/HEAD/elf/dl-load.c
  examples:
    match:
      - 'ImportError: libblas.so.3: failed to map segment from shared object'

- id: loader.cpu-features
  cause: environment
  severity: fatal
  explanation: the program is built for a newer processor than this node has
  patterns:
    - 'Please verify that both the operating system and the processor support'
    - 'This program was not built to run (?:in your system|on the processor)'
    - 'CPU ISA level is lower than required'
    - 'CPU does not support x86-64-v\d'
    - 'compiled to use \w+ instructions, but these aren''t available'
    - 'built using AVX instructions, which your CPU'
  advice:
    - text: Rebuild it for the oldest processor that it may run on, or ask for nodes of the right kind.
  source: https://github.com/bminor/glibc/blob/HEAD/sysdeps/x86/dl-prop.h
  examples:
    match:
      - './solver: CPU ISA level is lower than required'

- id: loader.ignored
  role: harmless
  explanation: the loader noted a library and carried on
  patterns:
    - 'ld\.so: object .* cannot be preloaded'
    - 'no version information available \(required by'
    - 'has different size in shared object, consider re-linking'
  source: https://github.com/bminor/glibc/blob/HEAD/elf/rtld.c
  examples:
    match:
      - "ERROR: ld.so: object 'libtrace.so' from LD_PRELOAD cannot be preloaded (cannot open shared object file): ignored."

- id: build.no-mpi
  cause: environment
  explanation: the program was not built against MPI
  patterns:
    - 'undefined reference to .(?:P?MPI_|mpi_|ompi_)'
    - '\bmpif?\.h: No such file'
    - '(?:Cannot|Can''t) open module file .mpi(?:_f08)?\.mod'
    - 'Could NOT find MPI'
    - '(?i)(?:mpicc|mpicxx|mpif90|MPI_CC)\b.* (?:was not found|does not work|is not working)'
  advice:
    - text: Build with MPI's wrappers, such as mpicc, mpicxx or mpif90, after loading the MPI module.
  source: https://github.com/bminor/binutils-gdb/blob/HEAD/ld/ldmain.c
  examples:
    match:
      - "main.c:(.text+0x1f): undefined reference to `MPI_Init'"

- id: build.missing-dependency
  cause: environment
  confidence: medium
  explanation: the build lacks a library or a header
  patterns:
    - 'undefined reference to .(?P<detail>[^'']{1,60})'
    - '\bld(?:\.\w+)?: cannot find (?P<detail>[^\s:]+)'
    - 'fatal error: (?P<detail>\S+): No such file or directory'
    - '(?:Cannot|Can''t) open module file'
    - 'catastrophic error: cannot open source file'
    - 'configure: error: (?P<detail>.+)'
    - '^Could NOT find (?P<detail>\w+) \(missing'
    - 'fatal error: ''(?P<detail>[^'']+)'' file not found'
  advice:
    - text: Load the module that provides it, and check the -I, -L and -l options.
  source: https://github.com/bminor/binutils-gdb/blob/HEAD/ld/ldmain.c
  examples:
    match:
      - '/usr/bin/ld: cannot find -lfftw3'
      - 'mesh.c:3:10: fatal error: hdf5.h: No such file or directory'
      - 'mesh.c:3:10: fatal error: ''hdf5.h'' file not found'

- id: build.compile-error
  cause: app-error
  confidence: medium
  explanation: the code did not compile
  patterns:
    - '^\S+\.(?:c|cc|cpp|cxx|cu|h|hpp|[fF]90|[fF])(?::\d+:\d+|\(\d+\)): error(?: #\d+)?: (?P<detail>.+)'
    - '^CMake Error\b'
  advice:
    - text: 'Mend the first error that the compiler reports: the rest often follow from it.'
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/gcc/gcc.cc
  examples:
    match:
      - "mesh.c:41:7: error: 'cells' undeclared (first use in this function)"

- id: build.failed
  cause: app-error
  role: aftermath
  confidence: low
  blame: unknown
  explanation: a build failed
  patterns:
    - 'make(?:\[\d+\])?: \*\*\* '
    - 'ld returned \d+ exit status'
    - 'ninja: build stopped'
  unless:
    - '\(ignored\)'
  source: https://github.com/bminor/binutils-gdb/blob/HEAD/ld/ldmain.c
  examples:
    match:
      - 'make: *** [Makefile:12: solver] Error 1'
    no_match:
      - 'make: *** [Makefile:12: clean] Error 1 (ignored)'

- id: build.compiler-killed
  cause: memory-exhausted
  confidence: medium
  explanation: the compiler was killed, most likely for its use of memory
  patterns:
    - 'Killed signal terminated program'
    - 'internal compiler error: Killed'
  advice:
    - text: Build with fewer parallel jobs, or ask for more memory.
  source: https://github.com/gcc-mirror/gcc/blob/HEAD/gcc/gcc.cc
  examples:
    match:
      - 'g++: fatal error: Killed signal terminated program cc1plus'
