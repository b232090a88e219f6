"""`python serve.py NAME` serves the `app` of NAME_server.py on loopback, and prints the port."""

import socket
import sys
from importlib import import_module

import uvicorn

app = import_module(f"{sys.argv[1]}_server").app
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
