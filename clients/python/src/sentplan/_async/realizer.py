"""The realizer's calls."""

from collections.abc import Iterable

from typing_extensions import Self, Unpack

from sentplan._errors import SentplanError, from_item
from sentplan._inputs import batches, several
from sentplan._options import ConnectionOptions
from sentplan.v1 import realizer_pb2, realizer_pb2_grpc
from sentplan.v1.realizer_pb2 import Realization, RealizeInput
from sentplan.v1.tree_pb2 import LogicalForm

from .transport import AsyncTransport


class AsyncRealizerClient:
    """A connection to a realizer, made by `connect_realizer`. `grammar` may be left out if the server has only one."""

    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list_grammars(self) -> list[realizer_pb2.RealizerGrammar]:
        """The server's grammars, in order of name."""
        response = await self._transport.call(realizer_pb2.ListGrammarsRequest(), realizer_pb2.ListGrammarsResponse)
        return list(response.grammars)

    async def realize(
        self, logical_form: LogicalForm | str, *, grammar: str = "", n_best: int = 1
    ) -> list[Realization]:
        """The texts of a logical form, which is a message or XML, best first."""
        request = realizer_pb2.RealizeRequest(grammar=grammar, input=_to_input(logical_form), n_best=n_best)
        return list((await self._transport.call(request, realizer_pb2.RealizeResponse)).realizations)

    async def batch_realize(
        self, logical_forms: Iterable[LogicalForm | str], *, grammar: str = "", n_best: int = 1
    ) -> list[list[Realization] | SentplanError]:
        """The texts of many logical forms. One that fails has its error in its place."""
        results: list[list[Realization] | SentplanError] = []
        for batch in batches(map(_to_input, several(logical_forms, "logical_forms")), n_best):
            request = realizer_pb2.BatchRealizeRequest(grammar=grammar, inputs=batch, n_best=n_best)
            for result in (await self._transport.call(request, realizer_pb2.BatchRealizeResponse)).results:
                results.append(from_item(result.error) if result.HasField("error") else list(result.realizations))
        return results

    async def parse(
        self, text: str, *, grammar: str = "", names: Iterable[str] = (), n_best: int = 1
    ) -> list[realizer_pb2.ParsedSentence]:
        """The readings of each sentence of a text. `names` are phrases in it that the grammar may lack."""
        request = realizer_pb2.ParseRequest(grammar=grammar, text=text, names=several(names, "names"), n_best=n_best)
        return list((await self._transport.call(request, realizer_pb2.ParseResponse)).sentences)

    async def close(self) -> None:
        """Closes the connection."""
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def connect_realizer(address: str, **options: Unpack[ConnectionOptions]) -> AsyncRealizerClient:
    """A client of the realizer at `HOST:PORT`, or with TLS at `https://HOST:PORT`. It connects at the first call."""
    return AsyncRealizerClient(AsyncTransport(realizer_pb2_grpc.RealizerServiceStub, address, options))


def _to_input(form: LogicalForm | str) -> RealizeInput:
    return RealizeInput(written=form) if isinstance(form, str) else RealizeInput(logical_form=form)
