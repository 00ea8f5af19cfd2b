# Python. An exception is known by the last line of its traceback.

- id: python.exception
  cause: app-error
  confidence: medium
  general: true
  blame: user
  explanation: the program raised an exception
  patterns:
    - '^(?P<detail>(?:\w+\.)*(?:Key|Index|Type|Value|Name|Attribute|Assertion|ZeroDivision|Syntax|Indentation|Tab|UnboundLocal|NotImplemented|Recursion|Overflow|FloatingPoint|Lookup|Unicode\w*|FileExists|LinAlg|Scanner|Parser|Validation)Error(?:: .*|:)?)$'
  advice:
    - text: Resubmitting will not help. The quoted frame shows where it was raised, so mend the code or its input there.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "KeyError: 'learning_rate'"
      - '[rank3]: AssertionError'
      - 'yaml.scanner.ScannerError: mapping values are not allowed here'
      - 'ValueError: math domain error'
      - 'KeyError: 0'
    no_match:
      - 'RuntimeError: the search failed'

- id: python.other-exception
  cause: app-error
  confidence: medium
  general: true
  blame: unknown
  explanation: the program raised an exception
  patterns:
    - '^(?:Caused by: |Unhandled [Ee]xception[.:] |Uncaught )?(?P<detail>(?:[a-zA-Z_]\w*\.)*[A-Za-z_]\w*(?:Error|Exception)(?:\(\w+\))?(?:: .*|:)?)$'
    - '^(?P<detail>Exception(?:: .+)?|StopIteration|(?:[a-z_]\w*\.)+[A-Z]\w*(?:NotFound|Failed|Invalid|Exceeded|Failure|DoesNotExist)\w*: .+)$'
  unless:
    - '^(?:\w+\.)*(?:Key|Index|Type|Value|Name|Attribute|Assertion|ZeroDivision|Syntax|Indentation|Tab|UnboundLocal|NotImplemented|Recursion|Overflow|FloatingPoint|Lookup|Unicode\w*|FileExists|LinAlg|Scanner|Parser|Validation)Error(?::|$)'
    - 'Connection (?:reset|closed) by (?:remote )?peer|Broken pipe'
    - '^(?:Mean|Root|Avg|Abs|Rel|Std|Standard|Train|Test|Total|Max)\w*Error: [-+]?\d|^[a-z]\w*Error: [-+]?\d*\.\d'
    - 'died with <Signals\.SIG(?:KILL|SEGV|BUS|ILL|FPE)'
  advice:
    - text: The quoted frame shows where it was raised. If the same job has worked before, resubmit it once.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'RuntimeError: the search failed'
      - '[rank3]: Exception: no frames'
      - 'java.io.IOException: write failed'
    no_match:
      - 'MeanSquaredError: 0.0312'

- id: python.traceback
  cause: app-error
  role: aftermath
  confidence: low
  blame: unknown
  explanation: Python printed a traceback
  patterns:
    - 'Traceback \(most recent call last\)'
  advice:
    - text: The last line of the traceback names the error.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'Traceback (most recent call last):'

- id: python.missing-module
  cause: environment
  explanation: Python cannot find a module
  patterns:
    - '(?:ModuleNotFoundError|ImportError): No module named (?P<detail>\S+)'
    - 'python[\d.]*: No module named (?P<detail>\S+)'
    - '(?:DistributionNotFound|PackageNotFoundError): '
  advice:
    - text: Activate the environment that has {detail|it} in the job script itself, and check which Python runs there.
      command: which python
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "ModuleNotFoundError: No module named 'h5py'"

- id: python.import
  cause: environment
  confidence: medium
  explanation: Python could not import a package, often because versions do not match
  patterns:
    - '^ImportError: (?P<detail>.*)'
    - 'numpy\.\w+ size changed, may indicate binary incompatibility'
    - 'module compiled against A[BP]I version'
    - '^AttributeError: (?P<detail>module ''numpy'' has no attribute.*|_ARRAY_API not found)'
    - 'pkg_resources\.\w*VersionConflict'
  advice:
    - text: Check that the packages' versions fit one another, and that none comes from ~/.local.
      command: python -m pip check
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "ImportError: cannot import name 'soft_unicode' from 'markupsafe'"

- id: python.broken-install
  cause: environment
  severity: fatal
  explanation: Python cannot find its own standard library
  patterns:
    - 'Fatal Python error: (?:init_fs_encoding|Py_Initialize|initfsencoding|init_import_site|Failed to import encodings)'
    - 'Could not find platform independent libraries'
  advice:
    - text: Clear the variables that point it elsewhere.
      command: unset PYTHONHOME PYTHONPATH
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'Fatal Python error: init_fs_encoding: failed to get the Python codec of the filesystem encoding'

- id: python.missing-file
  cause: environment
  confidence: medium
  explanation: a file that the program needs is missing or out of reach
  patterns:
    - '^(?:FileNotFound|Permission|NotADirectory|IsADirectory)Error: (?:\[Errno \d+\] )?(?P<detail>.*)'
    - '^(?:IO|OS)Error: \[Errno (?:2|13)\] (?P<detail>.*)'
    - 'python[\d.]*: (?P<detail>can''t open file .*)'
  advice:
    - text: Check {path|the path} and its permissions. A relative path starts at the job's working directory.
      command: ls -ld {path}
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "FileNotFoundError: [Errno 2] No such file or directory: 'train.csv'"

- id: python.memory
  cause: memory-exhausted
  explanation: Python could not allocate memory
  patterns:
    - '^(?:[\w.]+\._?Array)?MemoryError\b(?:: Unable to allocate (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?))?'
    - 'Unable to allocate (?P<bytes>-?\d[\d.,]*(?:e\+\d+)? ?(?:[KMGTPEkmgt]i?[Bb]?\b|bytes|B\b)?) for an array'
    - 'ArrowMemoryError'
  advice:
    - text: Ask for more memory, or work on the data in smaller pieces.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'numpy._core._exceptions._ArrayMemoryError: Unable to allocate 74.5 GiB for an array with shape (100000, 100000) and data type float64'
      - 'MemoryError'

- id: python.no-network
  cause: environment
  confidence: medium
  blame: unknown
  explanation: the job could not reach a server outside the cluster
  patterns:
    - '(?:ConnectionError|URLError|gaierror|MaxRetryError|NewConnectionError|ConnectTimeout\w*|ProxyError|OSError)\b.*(?:Network is unreachable|urlopen error .*(?:timed out|refused|No route)|Name or service not known|failure in name resolution|Max retries exceeded with url|couldn''t connect to ''http)'
    - 'Could not resolve host: '
    - 'CondaHTTPError: HTTP 000'
  advice:
    - text: Compute nodes often have no route to the internet. Download what the job needs beforehand, or use the site's proxy.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'urllib.error.URLError: <urlopen error [Errno 101] Network is unreachable>'

- id: python.worker-died
  cause: unknown
  role: witness
  explanation: a worker process died, and the output does not say why
  patterns:
    - 'BrokenProcessPool|TerminatedWorkerError|WorkerLostError'
    - '^EOFError$'
  advice:
    - text: A worker that vanishes was usually killed for its memory. Try fewer workers, or more memory.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'concurrent.futures.process.BrokenProcessPool: A process in the process pool was terminated abruptly while the future was running or pending.'

- id: python.connection-lost
  cause: unknown
  role: witness
  explanation: a connection to another process was lost, and the output does not say why
  patterns:
    - '^[\w.]+Error: (?:\[Errno \d+\] )?(?:Broken pipe|Connection reset by peer)'
  advice:
    - text: The process at its other end died or was killed, most often for its memory. Look for an earlier error, and compare the peak memory with the request.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'BrokenPipeError: [Errno 32] Broken pipe'

- id: python.child-failed
  cause: app-error
  confidence: low
  blame: unknown
  explanation: a command that the program ran failed
  patterns:
    - 'CalledProcessError: (?P<detail>.*returned non-zero exit status.*)'
  advice:
    - text: That command's own message, if it was kept, comes before the traceback.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "subprocess.CalledProcessError: Command '['./mesh']' returned non-zero exit status 2."

- id: python.usage
  cause: app-error
  explanation: the program refused its arguments
  patterns:
    - '^\S+: error: (?P<detail>(?:unrecognized arguments|the following arguments are required|argument [-\w/]+:).*)'
  advice:
    - text: Check the command line in the job script. A variable in it may be empty.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'train.py: error: unrecognized arguments: --epoch 3'

- id: python.interrupted
  cause: cancelled
  role: aftermath
  confidence: medium
  explanation: the program was interrupted
  patterns:
    - '^KeyboardInterrupt\b'
  advice:
    - text: A person or the scheduler sent it SIGINT.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'KeyboardInterrupt'

- id: python.fatal
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: the Python interpreter crashed
  patterns:
    - 'Fatal Python error: (?P<detail>.+)'
  unless:
    - 'Aborted|Illegal instruction|init_fs_encoding|Py_Initialize'
  advice:
    - text: The fault is usually in a compiled extension. The frames that follow show which.
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - 'Fatal Python error: Segmentation fault'

- id: python.warning
  role: harmless
  explanation: Python printed a warning
  patterns:
    - ':\d+: \w*Warning: '
    - '^(?:User|Future|Deprecation|Runtime|Resource)Warning: '
    - '^warnings\.warn\('
    - '\.cpp:\d+\] Warning: '
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - '/opt/site/io.py:13: UserWarning: Failed to load image extension: libjpeg.so.9: cannot open shared object file'

- id: python.source-line
  role: harmless
  explanation: a traceback quotes a line of source code
  patterns:
    - '^(?:raise|except|assert) [\w(]'
    - '^File "[^"]+", line \d+'
    - '^(?:print|logger\.\w+|logging\.\w+)\(f?["'']'
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - '    raise RuntimeError("CUDA out of memory")'

- id: python.nfs-leftover
  role: harmless
  excuses: &tracebacks [python.traceback, python.exception, python.other-exception, python.connection-lost, python.import, python.missing-file]
  explanation: a temporary file on NFS was still open when Python cleaned up
  patterns:
    - 'Device or resource busy: ''\S*\.nfs[0-9a-f]+'
  source: https://github.com/python/cpython/blob/HEAD/Doc/library/exceptions.rst
  examples:
    match:
      - "OSError: [Errno 16] Device or resource busy: '.nfs000000012a4b00000c1d'"

- id: python.ignored
  role: harmless
  excuses: *tracebacks
  explanation: Python ignored an exception that was raised while it cleaned up
  patterns:
    - '^Exception ignored (?:in|on|while|when)\b|^Error in atexit\._run_exitfuncs'
  source: https://docs.python.org/3/library/sys.html#sys.unraisablehook
  examples:
    match:
      - 'Exception ignored in: <function Pool.__del__ at 0x7f3a5c2b1e50>'
    no_match:
      - 'Exception in thread Thread-1:'
