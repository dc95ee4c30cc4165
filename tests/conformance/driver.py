"""A client under test, behind its driver."""
import subprocess
import threading
import time
from concurrent.futures import Future

from protocol import expect, PATIENCE


class Result:
    """Of one command."""

    def __init__(self, command: str) -> None:
        self.command = command
        self.line: Future[str] = Future()
        self.asked_at = time.monotonic()

    def is_awaited(self) -> bool:
        """It has not come, and may yet."""
        return not self.line.done() and time.monotonic() < self.asked_at + PATIENCE

    def text(self) -> str:
        try:
            return self.line.result(PATIENCE)
        except TimeoutError:
            raise AssertionError(f"{self.command}: no result") from None

    def words(self) -> list[str]:
        """It must have succeeded."""
        status, *words = self.text().split()
        assert status == "ok", f"{self.command}: {self.text()}"
        return words

    def gives(self, *wanted: object) -> None:
        expect(self.words(), list(map(str, wanted)))

    def fails(self, code: str | None = None, part: str = "") -> None:
        """With no code, any will do but DEADLINE, which would mean that it had been ignored."""
        status = self.text().split()[0]
        is_right = status == code if code else status not in ("ok", "DEADLINE")
        assert is_right and part.lower() in self.text().lower(), f"{self.command}: {self.text()}"


class Client:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        text=True, errors="replace")
        self.results: list[Result] = []
        self.repeated: list[str] = []
        assert self.process.stdout
        expect(self.process.stdout.readline(), "ready\n")
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            number, text = line.strip().split(" ", 1)
            if self.results[int(number)].line.done():
                self.repeated.append(line)
            else:
                self.results[int(number)].line.set_result(text)
        for result in self.results:
            if not result.line.done():
                result.line.set_result("ENDED the driver has ended")

    def ask(self, *words: object, timeout_ms: int = 1000 * PATIENCE) -> Result:
        result = Result(" ".join(map(str, words)))
        self.results.append(result)
        number = len(self.results) - 1
        print(number, timeout_ms, result.command, file=self.process.stdin, flush=True)
        return result

    def find(self, x: int, world: str = "yard", *, starts: int = 1, size: int = 1,
             indexed: bool = False, units: int = 0, timeout_ms: int = 1000 * PATIENCE) -> Result:
        """Its path has x steps, so that a result tells which request it answers."""
        return self.ask("find", world, x, starts, size, int(indexed), units, timeout_ms=timeout_ms)

    def close(self) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.close()
            expect(self.process.wait(PATIENCE), 0)
        finally:
            self.process.kill()
            self.reader.join()
        expect(self.repeated, [])
