# R, Java, Julia, MATLAB and Perl.

- id: r.memory
  cause: memory-exhausted
  explanation: R could not allocate memory
  patterns:
    - 'cannot allocate (?:vector|memory block) of size (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?)'
    - 'vector memory (?:exhausted|limit of)'
  advice:
    - text: Ask for more memory, or remove objects that are no longer needed.
  source: https://github.com/dariober/cnv_facets/issues/26
  examples:
    match:
      - 'Error: cannot allocate vector of size 14.9 Gb'

- id: r.missing-package
  cause: environment
  explanation: R cannot load a package
  patterns:
    - 'there is no package called (?P<detail>\S+)'
    - 'package or namespace load failed for'
    - 'unable to load shared object'
    - 'trying to use CRAN without setting a mirror|unable to install packages'
  advice:
    - text: Install {detail|it} for this version of R, and check that R_LIBS_USER is the same inside the job.
  source: https://github.com/wch/r-source/blob/HEAD/src/library/base/R/library.R
  examples:
    match:
      - "Error in library(lme4) : there is no package called 'lme4'"

- id: r.missing-file
  cause: environment
  confidence: medium
  explanation: R could not open a file
  patterns:
    - 'cannot open the connection'
    - 'cannot change working directory'
    - 'Fatal error: cannot open file'
  advice:
    - text: Check the path, which is relative to the job's working directory.
  source: https://github.com/wch/r-source/blob/HEAD/src/main/errors.c
  examples:
    match:
      - 'Error in file(file, "rt") : cannot open the connection'

- id: r.error
  cause: app-error
  confidence: medium
  general: true
  context: below
  blame: unknown
  explanation: R stopped with an error
  patterns:
    - '^Error in (?P<detail>[\w.`$\[<-]+\(.*|.* : .*)'
  unless:
    - ': +[-+]?\d[\d.e+-]*$'
  advice:
    - text: The calls listed after it show where.
  source: https://github.com/wch/r-source/blob/HEAD/src/main/errors.c
  examples:
    match:
      - 'Error in solve.default(m) : system is computationally singular'
    no_match:
      - 'Error in energy : 1.2e-07'

- id: r.halted
  cause: app-error
  role: aftermath
  confidence: medium
  context: above
  blame: unknown
  explanation: R stopped with an error
  patterns:
    - '^Execution halted$'
  advice:
    - text: The error is printed just before.
  source: https://github.com/wch/r-source/blob/HEAD/src/main/errors.c
  examples:
    match:
      - 'Execution halted'

- id: r.worker-died
  cause: unknown
  role: witness
  excuses: [r.error, r.halted, general.error, code.bug]
  explanation: a worker process of R died, and the output does not say why
  patterns:
    - 'Error in (?:un)?serialize\(.*\) :(?: +error (?:reading from|writing to) connection|$)'
    - '(?:scheduled cores? .{0,120}|parallel jobs? )did not deliver|Failed to retrieve the (?:result|value) of \w+Future'
  advice:
    - text: A worker that vanishes was usually killed for its memory. Try fewer workers, or more memory.
  source: https://github.com/wch/r-source/blob/HEAD/src/main/serialize.c
  examples:
    match:
      - 'Error in unserialize(node$con) : error reading from connection'
      - 'scheduled cores 2, 3 did not deliver results, all values of the jobs will be affected'

- id: r.crash
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: R crashed
  patterns:
    - '\*\*\* caught (?:segfault|bus error) \*\*\*'
  advice:
    - text: The fault is usually in a compiled package. Install it again for this R and these nodes.
  source: https://github.com/wch/r-source/blob/HEAD/src/main/errors.c
  examples:
    match:
      - ' *** caught segfault ***'

- id: java.heap
  cause: memory-exhausted
  explanation: Java ran out of heap
  patterns:
    - 'java\.lang\.OutOfMemoryError(?:: (?P<detail>.+))?'
  unless:
    - 'native thread'
  advice:
    - text: Raise -Xmx, and ask the scheduler for somewhat more than that.
  source: https://github.com/bcbio/bcbio-nextgen/issues/2504
  examples:
    match:
      - 'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space'
    no_match:
      - 'java.lang.OutOfMemoryError: unable to create new native thread'

- id: java.native-memory
  cause: memory-exhausted
  severity: fatal
  explanation: Java could not get memory from the system
  patterns:
    - 'There is insufficient memory for the Java Runtime Environment'
    - 'Could not reserve enough space for .*heap'
    - 'Could not allocate (?:metaspace|compressed class space)'
  advice:
    - text: Ask for more memory, or lower -Xmx and -Xms.
  source: https://github.com/openjdk/jdk/blob/HEAD/src/hotspot/share/utilities/vmError.cpp
  examples:
    match:
      - '# There is insufficient memory for the Java Runtime Environment to continue.'

- id: java.classpath
  cause: environment
  explanation: Java cannot find or load a class
  patterns:
    - 'UnsupportedClassVersionError|UnsatisfiedLinkError'
    - 'Exception in thread .*(?:NoClassDefFoundError|ClassNotFoundException)'
    - 'Could not find or load main class|Unable to access jarfile'
  advice:
    - text: Check the class path, and load the version of Java that the program needs.
  source: https://github.com/openjdk/jdk/blob/HEAD/src/java.base/share/classes/sun/launcher/resources/launcher.properties
  examples:
    match:
      - 'Error: Unable to access jarfile picard.jar'

- id: java.crash
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: the Java runtime crashed
  patterns:
    - 'A fatal error has been detected by the Java Runtime Environment'
  advice:
    - text: The hs_err_pid file that it names shows the frame, often in a native library.
  source: https://github.com/openjdk/jdk/blob/HEAD/src/hotspot/share/utilities/vmError.cpp
  examples:
    match:
      - '# A fatal error has been detected by the Java Runtime Environment:'

- id: java.exception
  cause: app-error
  confidence: medium
  general: true
  blame: unknown
  explanation: the program raised an exception
  patterns:
    - 'Exception in thread "[^"]*" (?P<detail>[\w.$]+.*)'
  advice:
    - text: The last "Caused by" line is usually the reason.
  source: https://github.com/openjdk/jdk/blob/HEAD/src/java.base/share/classes/java/lang/ThreadGroup.java
  examples:
    match:
      - 'Exception in thread "main" java.lang.IllegalArgumentException: no reads in input'

- id: julia.missing-package
  cause: environment
  explanation: Julia cannot find a package
  patterns:
    - 'Package (?P<detail>\w+)(?: \[\S+\])? (?:not found in current path|is required but does not seem to be installed)'
  advice:
    - text: Start Julia with --project, and run Pkg.instantiate() beforehand.
  source: https://github.com/JuliaLang/julia/blob/HEAD/base/loading.jl
  examples:
    match:
      - 'ERROR: LoadError: ArgumentError: Package Plots not found in current path.'

- id: julia.memory
  cause: memory-exhausted
  explanation: Julia could not allocate memory
  patterns:
    - 'OutOfMemoryError\(\)'
  advice:
    - text: Ask for more memory, and tell Julia of the limit with --heap-size-hint.
  source: https://github.com/JuliaLang/julia/blob/HEAD/base/errorshow.jl
  examples:
    match:
      - 'ERROR: LoadError: OutOfMemoryError()'

- id: julia.error
  cause: app-error
  confidence: medium
  general: true
  blame: unknown
  explanation: Julia stopped with an error
  patterns:
    - '^ERROR: (?:LoadError: )+(?P<detail>.+)'
    - '^ERROR: (?P<detail>[A-Z]\w+(?:Error|Exception|Mismatch)\b.*)'
    - '^nested task error: (?P<detail>.+)'
  advice:
    - text: The stack trace that follows shows where.
  source: https://github.com/JuliaLang/julia/blob/HEAD/base/errorshow.jl
  examples:
    match:
      - 'ERROR: LoadError: the mesh has no cells'

- id: matlab.memory
  cause: memory-exhausted
  explanation: MATLAB could not allocate memory
  patterns:
    - 'Requested \S+ \((?P<bytes>[\d.]+[KMGT]B)\) array exceeds maximum array size'
    - '^Out of memory\.(?: Type|$)'
  advice:
    - text: Ask for more memory, or use smaller or sparse arrays.
  examples:
    match:
      - 'Requested 100000x100000 (74.5GB) array exceeds maximum array size preference.'

- id: matlab.error
  cause: app-error
  confidence: medium
  explanation: MATLAB stopped with an error
  patterns:
    - '^\W?(?P<detail>(?:Undefined function or variable|Unrecognized function or variable|Index exceeds|Index in position \d+|Not enough input arguments|Matrix dimensions must agree|Arrays have incompatible sizes).*)'
  advice:
    - text: The lines that follow show where. An unknown function may only be missing from the path.
  examples:
    match:
      - "Unrecognized function or variable 'mesh_size'."

- id: matlab.error-using
  cause: app-error
  confidence: low
  general: true
  context: below
  blame: unknown
  explanation: MATLAB stopped with an error
  patterns:
    - '^\W?Error using \S'
  advice:
    - text: Resubmitting will not help. The lines that begin with "Error in" show where it was called from.
  examples:
    match:
      - 'Error using horzcat'

- id: perl.missing-module
  cause: environment
  severity: fatal
  explanation: Perl cannot find or load a module
  patterns:
    - 'Can''t locate (?P<detail>\S+) in @INC'
    - 'loadable library and perl binaries are mismatched'
    - 'Perl lib version .* doesn''t match executable'
  advice:
    - text: Install {detail|the module} for the perl that runs in the job, and check PERL5LIB there.
  source: https://github.com/Perl/perl5/blob/HEAD/pod/perldiag.pod
  examples:
    match:
      - "Can't locate Bio/SeqIO.pm in @INC (you may need to install the Bio::SeqIO module)"

- id: perl.died
  cause: app-error
  confidence: medium
  explanation: a Perl script died
  patterns:
    - '^(?:Died|Compilation failed in require|BEGIN failed--compilation aborted|Illegal division by zero|Undefined subroutine \S+ called) at \S+ line \d+'
  advice:
    - text: The file and line that are named show where.
  source: https://github.com/Perl/perl5/blob/HEAD/pod/perldiag.pod
  examples:
    match:
      - 'Illegal division by zero at stats.pl line 41.'

- id: java.logging
  role: harmless
  explanation: Java's logging is not configured
  patterns:
    - 'ERROR StatusLogger |^SLF4J: |^log4j:WARN '
  examples:
    match:
      - 'ERROR StatusLogger No log4j2 configuration file found.'

- id: code.bug
  cause: app-error
  confidence: medium
  explanation: the program has a bug, or was given input that it does not expect
  patterns:
    - '(?:^Error.*: +|^)(?P<detail>object .{1,60} not found|could not find function .*|subscript out of bounds|argument is of length zero|missing value where TRUE/FALSE needed|non-numeric argument to .*|undefined columns selected|non-conformable ar.*|arguments imply differing number of rows.*|unused arguments? \(.*)$'
    - '^(?:Exception in thread "[^"]*" |Caused by: )?(?P<detail>java\.lang\.(?:NullPointer|(?:Array|String)?IndexOutOfBounds|NumberFormat|ClassCast|Arithmetic)Exception.*)'
    - '^ERROR: (?:LoadError: )*(?P<detail>(?:BoundsError|MethodError|UndefVarError|DomainError|DimensionMismatch|InexactError).*)'
    - '^RuntimeError: (?P<detail>(?:The size of tensor|mat1 and mat2|shape .* is invalid|Expected all tensors to be on|Sizes of tensors must match|Error\(s\) in loading state_dict|expected scalar type|Given groups=).*)'
  advice:
    - text: Resubmitting will not help. Mend the code or its input at the place that the trace names.
  examples:
    match:
      - 'Error in eval(expr) : object ''dose'' not found'
      - 'Exception in thread "main" java.lang.NullPointerException'
      - 'ERROR: LoadError: UndefVarError: `mesh` not defined'
      - 'RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x8 and 16x2)'

- id: script.error
  cause: app-error
  confidence: low
  general: true
  blame: unknown
  explanation: the script stopped with an error
  patterns:
    - '^(?P<detail>.+) at \S+\.p[lm] line \d+(?:, <\S+> (?:line|chunk) \d+)?\.$'
    - '^\S+\.rb:\d+:in [`''][^'']+'': (?P<detail>.+)'
    - '^(?:\S*/)?lua(?:jit|[\d.]+)?: (?P<detail>\S+\.lua:\d+: .+)'
  unless:
    - '(?i)uninitialized|deprecated|experimental|\bwarn|isn''t numeric|redefined|masks earlier'
  advice:
    - text: The file and line that are named show where.
  examples:
    match:
      - 'No reads in the input at /opt/bin/trim.pl line 41.'
      - 'run.rb:4:in `fetch'': key not found: :dose (KeyError)'
      - 'lua: run.lua:4: attempt to index a nil value'
    no_match:
      - 'Use of uninitialized value $n in addition at trim.pl line 41.'
