"""Maquette's Dask client, and its local cluster. The program carries this script.

    bake ADDRESS SECONDS   reads frames from standard input: the world, each task, and an empty one.
                           It answers with the cluster's threads, and then with each task's result.
    serve WORKERS PORT     runs a cluster on this machine until standard input closes.

A frame is its length in eight bytes, and then its content. An answer starts with a number in four:
the threads, the index of a task, or -1 for an error.
"""

import sys

# With `python -c` the working folder comes first on the path, and a level's folder is not trusted.
sys.path[:] = [folder for folder in sys.path if folder]

import contextlib
import logging
import os
import queue
import struct
import subprocess
import time
import warnings
from concurrent.futures import CancelledError

NO_DASK = "Python lacks Dask: run `pip install distributed`, or set MAQUETTE_PYTHON"


class ClusterError(Exception):
    """Its text finishes a sentence that starts with "the cluster"."""


def frame(content: bytes) -> bytes:
    return struct.pack("<Q", len(content)) + content


def receive() -> bytes:
    (length,) = struct.unpack("<Q", sys.stdin.buffer.read(8))
    return sys.stdin.buffer.read(length)


def answer(number: int, content: bytes = b"") -> None:
    sys.stdout.buffer.write(frame(struct.pack("<i", number) + content))
    sys.stdout.buffer.flush()


def trace(world: bytes, task: bytes) -> bytes:
    """Runs on a worker."""
    program = os.environ.get("MAQUETTE_PROGRAM", "maquette")
    try:
        done = subprocess.run(
            [program, "bake-task"],
            input=frame(world) + frame(task),
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise RuntimeError(f"a worker cannot run {program}: {error.strerror}") from None
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise RuntimeError(said or f"{program} ended with status {done.returncode}")
    return done.stdout


def bake(address: str, patience: float) -> None:
    from distributed import Client

    world_bytes = receive()
    try:
        client = Client(address, timeout=patience)
    except (OSError, TypeError, ValueError) as error:
        # Dask starts some messages with the Python object that failed.
        cause = str(error.__cause__ or error).rpartition(">: ")[2]
        raise ClusterError(f"does not answer: {cause or 'it timed out'}") from None

    def threads() -> int:
        """Waits while there are no workers, as when the only one is being restarted."""
        deadline = time.monotonic() + patience
        while client.status == "running":
            if count := sum(client.nthreads().values()):
                return int(count)
            if time.monotonic() > deadline:
                raise ClusterError("has no workers")
            time.sleep(0.1)
        raise ClusterError("has stopped answering")

    answer(threads())
    # As a task and not as scattered data, the world outlives every worker that has held it.
    world = client.submit(bytes, world_bytes, pure=False)
    tasks = list(iter(receive, b""))
    futures = client.map(trace, [world] * len(tasks), tasks, pure=False, retries=2)
    numbers = {future.key: number for number, future in enumerate(futures)}
    finished: queue.Queue[str] = queue.Queue()
    for future in futures:
        future.add_done_callback(lambda done: finished.put(done.key))

    while numbers:
        try:
            key = finished.get(timeout=1)
        except queue.Empty:
            threads()
            continue
        while True:
            # A result dies with its worker, and Dask then makes it again.
            with contextlib.suppress(TimeoutError):
                result = futures[numbers[key]].result(timeout=patience)
                break
            threads()
        answer(numbers.pop(key), result)


def serve(workers: int, port: int) -> None:
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=port,
        dashboard_address="127.0.0.1:0",
        silence_logs=logging.ERROR,
    ) as cluster:
        print(cluster.scheduler_address, flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            sys.stdin.buffer.read()


def main(command: str, first: str, second: str) -> None:
    warnings.simplefilter("ignore")
    if command == "serve":
        try:
            serve(int(first), int(second))
        except ImportError:
            sys.exit(f"error: {NO_DASK}")
        except (OSError, RuntimeError) as error:
            sys.exit(f"error: {error}")
        return
    try:
        bake(first, float(second))
    except ImportError:
        answer(-1, f"cannot be used, since {NO_DASK}".encode())
    except ClusterError as error:
        answer(-1, str(error).encode())
    except CancelledError:
        answer(-1, b"has stopped answering")
    except Exception as error:  # noqa: BLE001
        answer(-1, f"failed: {str(error) or type(error).__name__}".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
