# Written by generate.py from _async/training.py. Do not edit.
"""Follows a run."""

from collections.abc import Generator
from contextlib import closing, suppress

from tqdm.auto import tqdm

from sentplan._errors import SentplanError, UnavailableError, from_item
from sentplan.v1 import training_pb2
from sentplan.v1.training_pb2 import Progress, Run

from .transport import Backoff, Transport


class Training:
    """A run on the server. Iterate over it for the progress of each epoch, or `wait` for its end.

    A stream that drops attaches again. If this client started the run, then Ctrl-C, a cancelled task or leaving the
    loop early cancels it, and the model keeps what it has learned. A run that nobody follows goes on by itself.

    Attributes:
        run: The run, as last heard of.
    """

    def __init__(self, transport: Transport, model: str, run: Run, *, owned: bool, progress_bar: bool) -> None:
        self._transport = transport
        self._model = model
        self._owned = owned
        self._progress_bar = progress_bar
        self._epoch = 0
        self.run = run

    def __iter__(self) -> Generator[Progress, None, None]:
        if self._owned:
            # A generator that is left early may not be finalised until its connection has closed.
            self._transport.before_close.add(self._abandon)
        try:
            with tqdm(desc=self._model, unit="epoch", disable=not self._progress_bar) as bar:
                with closing(self._epochs()) as epochs:
                    for progress in epochs:
                        bar.total = bar.n + 1 + progress.epochs_left
                        bar.set_postfix(log_likelihood=f"{progress.log_likelihood:.1f}", refresh=False)
                        bar.update()
                        yield progress
                bar.total = bar.n
        except SentplanError:
            raise
        except BaseException:
            self._abandon()
            raise
        finally:
            self._transport.before_close.discard(self._abandon)

    def wait(self) -> Run:
        """Follows the run to its end. Raises its error if it failed."""
        with closing(self.__iter__()) as epochs:
            for _ in epochs:
                pass
        return self.run

    def cancel(self) -> Run:
        """Stops the run. The model keeps what it has learned."""
        request = training_pb2.CancelRunRequest(model=self._model, run_id=self.run.id)
        self.run = (self._transport.call(request, training_pb2.CancelRunResponse)).run
        return self.run

    def _abandon(self) -> None:
        if self._abandon in self._transport.before_close:
            # An error here would hide the interruption that the caller is about to see.
            with suppress(SentplanError):
                self.cancel()
            self._transport.before_close.discard(self._abandon)

    def _epochs(self) -> Generator[Progress, None, None]:
        backoff = Backoff(self._transport.retry_seconds)
        while True:
            request = training_pb2.WatchRunRequest(model=self._model, run_id=self.run.id, after_epoch=self._epoch)
            try:
                with closing(self._transport.stream(request, training_pb2.WatchRunResponse, None)) as news:
                    for response in news:
                        backoff.reset()
                        self.run = response.run
                        if self.run.progress.epoch > self._epoch:
                            self._epoch = self.run.progress.epoch
                            yield self.run.progress
                break
            except UnavailableError as error:
                backoff.pause_or_raise(error)
        if self.run.HasField("error"):
            raise from_item(self.run.error)
