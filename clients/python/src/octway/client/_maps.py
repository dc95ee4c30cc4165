"""Remembers the maps that the client put, and puts them again for a server that lacks them."""
from __future__ import annotations

import asyncio
from collections import OrderedDict
from dataclasses import dataclass

from ..v1 import service_pb2 as pb
from ._call import Payload
from ._dispatcher import Dispatcher
from ._errors import ClosedError, ServiceError

_BYTES_PER_MAP = 512  # about what the objects around its put take
_MAX_INDEXES = 64  # a server's limit on one put
_MAX_PUTS_FOR_AN_INDEX = 3
_LACKS_INDEX = "world.indexed: this server holds no index of"


@dataclass(eq=False)
class _Map:
    hash: str
    put: Payload
    restoring: asyncio.Task[ServiceError | ClosedError | None] | None = None
    restored_at: int = 0  # by MapMemory's count of the puts that it has made again
    awaited_base: _Map | None = None  # while this edit's put waits for that one's

    def waits_for(self, other: _Map | None) -> bool:
        """Edits that undo each other make a ring of maps, none of which can be put first."""
        link: _Map | None = self
        while link and link is not other:
            link = link.awaited_base
        return link is not None


class MapMemory:
    def __init__(self, dispatcher: Dispatcher, capacity_bytes: int, put_timeout: float) -> None:
        self._dispatcher = dispatcher
        self._capacity_bytes = capacity_bytes
        self._put_timeout = put_timeout
        self._maps: OrderedDict[str, _Map] = OrderedDict()  # the least recently used comes first
        self._bytes = 0
        self._restores = 0

    async def send(self, payload: Payload, deadline: float) -> pb.Response:
        response = await self._send_restoring(payload, deadline)
        if payload.operation == "put_map":
            self._remember(response.put_map.hash, payload)
        return response

    async def _send_restoring(self, payload: Payload, deadline: float,
                              restores: _Map | None = None) -> pb.Response:
        """`restores` is the map that the payload puts again, if it does."""
        for map_hash in payload.map_hashes:
            if map_hash in self._maps:
                self._maps.move_to_end(map_hash)
        last_put, puts_in_vain = None, 0
        while True:
            sent_at = self._restores
            try:
                return await self._dispatcher.send(payload, deadline)
            except ServiceError as refusal:
                lacking = self._lacking_map(payload, refusal)
                if not lacking or lacking.waits_for(restores):
                    raise
                if lacking.restored_at > sent_at:
                    continue  # the refusal crossed with the last put, and needs no other
                # If putting it again does not help, the index was never put for this agent.
                is_in_vain = lacking is last_put and _LACKS_INDEX in refusal.message
                last_put, puts_in_vain = lacking, puts_in_vain + 1 if is_in_vain else 0
                if puts_in_vain == _MAX_PUTS_FOR_AN_INDEX:
                    raise
            if restores:
                restores.awaited_base = lacking
            await self._wait_for_restore(lacking, deadline)
            if restores:
                restores.awaited_base = None

    def _lacking_map(self, payload: Payload, refusal: ServiceError) -> _Map | None:
        if refusal.code != pb.ERROR_CODE_UNKNOWN_VERSION:
            return None
        for map_hash in payload.map_hashes:
            # A Travel may name several versions. The refusal quotes the one that is lacking.
            if len(payload.map_hashes) == 1 or f'"{map_hash}"' in refusal.message:
                return self._maps.get(map_hash)
        return None

    async def _wait_for_restore(self, kept: _Map, deadline: float) -> None:
        now = asyncio.get_running_loop().time()
        if not kept.restoring:
            # The put serves others too, so a request with little time must not cut it short.
            put_deadline = max(deadline, now + self._put_timeout)
            kept.restoring = asyncio.create_task(self._restore(kept, put_deadline))
        done, _ = await asyncio.wait([kept.restoring], timeout=deadline - now)
        if not done:
            raise ServiceError(pb.ERROR_CODE_DEADLINE, f"map {kept.hash} was not put again in time")
        if error := done.pop().result():
            raise type(error)(*error.args)  # a copy, so that each request has its own traceback

    async def _restore(self, kept: _Map, deadline: float) -> ServiceError | ClosedError | None:
        """Returns its error: asyncio would log a raised one if no request were left to take it."""
        try:
            given = (await self._send_restoring(kept.put, deadline, kept)).put_map.hash
        except (ServiceError, ClosedError) as error:
            return error
        finally:
            kept.restoring = kept.awaited_base = None
        if given != kept.hash:
            return ServiceError(pb.ERROR_CODE_UNKNOWN_VERSION,
                                f"map {kept.hash} was put again, and became {given}")
        self._restores += 1
        kept.restored_at = self._restores
        return None

    def _remember(self, map_hash: str, put: Payload) -> None:
        kept = self._maps.get(map_hash)
        put = _put_to_keep(kept.put if kept else put, put)
        if _size(put) > self._capacity_bytes:
            return
        if kept:
            self._bytes -= _size(kept.put)
            kept.put = put
            self._maps.move_to_end(map_hash)
        else:
            self._maps[map_hash] = _Map(map_hash, put)
        self._bytes += _size(put)
        while self._bytes > self._capacity_bytes:
            _, forgotten = self._maps.popitem(last=False)
            self._bytes -= _size(forgotten.put)


def _size(put: Payload) -> int:
    return len(put.data) + _BYTES_PER_MAP


def _put_to_keep(older: Payload, newer: Payload) -> Payload:
    """One put for two of the same map, with the indexes of both, the newer first."""
    new = pb.Request.FromString(newer.data)
    old = new if older is newer else pb.Request.FromString(older.data)
    agents = dict.fromkeys(
        agent.SerializeToString() for agent in (*new.put_map.index, *old.put_map.index))
    # Whole data needs no base. Of two edits, the newer may rest on this very map.
    source = new if new.put_map.HasField("data") else old
    source.put_map.replaces = ""  # that map may be in use again by the time this one is put again
    del source.put_map.index[:]
    source.put_map.index.extend(map(pb.Agent.FromString, list(agents)[:_MAX_INDEXES]))
    return Payload.of(source)
