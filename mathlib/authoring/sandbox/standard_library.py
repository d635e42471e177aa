"""The standard library of the browser's Python, which need not be that of the Python that builds."""

# Without the modules that import there and then need an operating system. A test holds this to Pyodide.
STANDARD_LIBRARY = frozenset(
    "__future__ _thread abc annotationlib argparse array ast asyncio atexit base64 bdb binascii bisect "
    "builtins bz2 cProfile calendar cmath cmd code codecs codeop collections colorsys compileall "
    "compression concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses "
    "datetime decimal difflib dis doctest email encodings enum errno faulthandler fcntl filecmp fileinput "
    "fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib gzip hashlib "
    "heapq hmac html http imaplib importlib inspect io ipaddress itertools json keyword linecache locale "
    "logging lzma mailbox marshal math mimetypes mmap modulefinder netrc ntpath nturl2path numbers opcode "
    "operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath "
    "pprint profile pstats pty py_compile pyclbr pydoc pyexpat queue quopri random re reprlib rlcompleter "
    "runpy sched secrets select selectors shelve shlex shutil signal site smtplib socketserver sqlite3 "
    "sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct symtable sys "
    "sysconfig tabnanny tarfile tempfile termios textwrap this threading time timeit token tokenize "
    "tomllib trace traceback tracemalloc tty types typing unicodedata unittest urllib uuid warnings wave "
    "weakref webbrowser wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo".split()
)
