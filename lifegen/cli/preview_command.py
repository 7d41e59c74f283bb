"""Carries out `lifegen preview`.

The main thread loads the source whenever a file is saved, while the server runs in another.
"""

import os
import socket
import threading
import webbrowser
from typing import NoReturn

from lifegen.base.errors import InputError, RenderError
from lifegen.base.files import expand_path, is_file, names_folder
from lifegen.cli.console import enable_log_messages, print_message, print_result

_LOOPBACK = "127.0.0.1"


def preview(argument: str, assignments: list[str], port: int, opens_browser: bool) -> NoReturn:
    """Serve a source's preview. Only an exception, such as Ctrl-C, ends this."""
    from lifegen.cli.arguments import parse_overrides, read_sources
    from lifegen.config.load import loader

    if names_folder(argument):
        raise InputError(f"{argument} is a folder, and a preview shows one config or pattern")
    [source] = read_sources([argument])
    overrides = parse_overrides(assignments)
    if not is_file(expand_path(argument)):  # Then no mistake can be mended while the page is open.
        loader.load(source, overrides)
    with _listen(port) as listener:
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print_result(address)
        if opens_browser:  # It starts up while the rest is imported.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        from lifegen.cli.watch import render_on_every_change
        from lifegen.preview.server import serve
        from lifegen.preview.session import Session

        enable_log_messages()
        session = Session(source, overrides)
        with serve(session, listener):
            print_message("The page follows every change that you save. Ctrl-C stops.")
            render_on_every_change(session.reload, quiet=True, needs_files=False)


def _listen(port: int) -> socket.socket:
    """Return a socket that only this machine can reach. Port 0 stands for any that is free."""
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        advice = "choose another, or leave out --port to get any free one"
        raise RenderError(f"cannot listen on port {port}: {cause}; {advice}") from None
