using System;
using System.Threading.Tasks;

namespace Octway.Client
{
    // Putting a map again, for a server that lacks it or one of its indexes.
    internal sealed partial class Dispatcher
    {
        private const int MostPutsForAnIndex = 3;

        private void OnUnknownVersion(Address address, Call call, ErrorReply refusal)
        {
            RememberedMap map = _maps.Use(refusal.LackingHash(call.NeededHashes));
            if (map == null || map.WaitsFor(call))
            {
                Fail(call, refusal.ToException());
                return;
            }
            _lastCause = $"{address}: lacked map {map.Hash}";
            // A refusal that crossed with the put needs no second one.
            if (call.Serial <= map.RestoredAfter || Now >= call.Deadline)
            {
                Resend(call);
                return;
            }
            // If putting it again does not help, the index was never put for this agent.
            call.PutsInVain = refusal.LacksIndex && call.LastAwaitedHash == map.Hash ? call.PutsInVain + 1 : 0;
            if (call.PutsInVain == MostPutsForAnIndex)
                Fail(call, refusal.ToException());
            else
                WaitForMap(call, map);
        }

        private void WaitForMap(Call call, RememberedMap map)
        {
            Withdraw(call);
            call.Awaited = map;
            call.LastAwaitedHash = map.Hash;
            map.Waiting.Add(call);
            if (map.Put != null)
                return;
            map.Put = map.Recipe.ToCall();
            // Others may come to wait for this put, so the first one's haste must not cut it short.
            Begin(map.Put, Math.Max(call.Deadline, Now + _timeoutMs));
            map.Put.Result.ContinueWith(result => Handle(() => OnPutAgain(map, result)), TaskScheduler.Default);
        }

        private void OnPutAgain(RememberedMap map, Task<object> put)
        {
            Exception error = put.Exception?.InnerException;
            if (error == null && ((MapInfo)put.Result).Hash != map.Hash)
            {
                // It was an edit of a named map, which has changed since.
                error = new ServiceException(ErrorCode.UnknownVersion, $"map {map.Hash} was put again, but now has another hash");
                _maps.Forget(map.Hash);
            }
            if (error == null)
                map.RestoredAfter = _lastSerial;
            foreach (Call call in map.Waiting)
            {
                call.Awaited = null;
                if (error == null)
                    Resend(call);
                else
                    Fail(call, error);
            }
            map.Waiting.Clear();
            map.Put = null;
        }
    }
}
