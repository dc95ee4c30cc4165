using System;
using System.Linq;
using System.Threading.Tasks;

namespace Octway.Client
{
    // What each response means for the calls.
    internal sealed partial class Dispatcher
    {
        public void OnResponse(Connection connection, Response response) => Handle(connection, () =>
        {
            ErrorReply error = response.Error;
            if (error == null && (response.Result == null || response.Id == 0))
                Lose(connection, "sent what is not a reply");
            else if (response.Id == 0)
                OnConnectionError(connection, error);
            else if (response.Id == AuthId && error != null)
                OnAuthError(connection, error);
            else if (connection.Due.TryGetValue(response.Id, out Call call)) // or it came too late
                OnAnswer(connection, call, response);
        });

        private static string Describe(ErrorReply error) => $"{error.Code}: {error.Message}";

        // After any of these the server closes, though it may first send the answers that are due.
        private void OnConnectionError(Connection connection, ErrorReply error)
        {
            Rest(connection.Address, Describe(error));
            if (error.Code == ErrorCode.TooBig && connection.Due.Count > 0)
                Fail(connection.Due.Values.OrderByDescending(call => call.Body.Length).First(), error.ToException());
            if (error.Code == ErrorCode.Denied)
                Deny(connection, error);
            Retire(connection);
        }

        private void OnAuthError(Connection connection, ErrorReply error)
        {
            if (!error.IsTransient)
                Deny(connection, error);
            Lose(connection, Describe(error));
        }

        private void Deny(Connection connection, ErrorReply error)
        {
            foreach (Call call in connection.Due.Values.ToArray())
                Fail(call, new ServiceException(ErrorCode.Denied, error.Message));
        }

        private void OnAnswer(Connection connection, Call call, Response response)
        {
            ErrorReply error = response.Error;
            if (error == null && response.Operation != call.Operation)
            {
                Lose(connection, $"answered {call.Operation} with a reply to {response.Operation}");
                return;
            }
            if (error != null && error.IsTransient)
            {
                Rest(connection.Address, Describe(error));
                Resend(call);
                if (error.Code == ErrorCode.Draining)
                    Retire(connection);
                return;
            }
            connection.Address.ForgetFailures();
            if (response.Fault != null)
                Fail(call, response.Fault);
            else if (error == null)
                Succeed(call, response.Result);
            else if (error.Code == ErrorCode.UnknownVersion && _maps.Use(call.NeededHash) is RememberedMap map)
                WaitForMap(connection.Address, call, map);
            else
                Fail(call, error.ToException());
        }

        private void Succeed(Call call, object result)
        {
            if (call.Operation == Operation.PutMap)
                _maps.Remember(((MapInfo)result).Hash, call);
            Finish(call);
            call.Succeed(result);
        }

        private void WaitForMap(Address address, Call call, RememberedMap map)
        {
            _lastCause = $"{address}: lacked map {map.Hash}";
            // A refusal that crossed with the put needs no second one.
            if (call.Serial <= map.RestoredAfter || Now >= call.Deadline)
            {
                Resend(call);
                return;
            }
            Withdraw(call);
            map.Waiting.Add(call);
            if (map.Waiting.Count > 1)
                return;
            var put = new Call(Operation.PutMap, map.Body, map.NeededHash);
            Begin(put, Math.Max(call.Deadline, Now + _timeoutMs));
            put.Result.ContinueWith(result => Handle(() => OnPutAgain(map, result)), TaskScheduler.Default);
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
                if (error == null)
                    Resend(call);
                else
                    Fail(call, error);
            }
            map.Waiting.Clear();
        }
    }
}
