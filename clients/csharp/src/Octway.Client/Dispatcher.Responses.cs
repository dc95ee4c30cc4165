using System.Linq;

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
            else if (response.Result is ICounted reply && !reply.Fits(call.ResultsAsked))
                Fail(call, new ServiceException(ErrorCode.Internal, $"{connection.Address} answered {call.Operation} with too many or too few results"));
            else if (error == null)
                Succeed(call, response.Result);
            else if (error.Code == ErrorCode.UnknownVersion)
                OnUnknownVersion(connection.Address, call, error);
            else
                Fail(call, error.ToException());
        }

        private void Succeed(Call call, object result)
        {
            if (call.Recipe != null)
                _maps.Remember(((MapInfo)result).Hash, call.Recipe);
            Finish(call);
            call.Succeed(result);
        }
    }
}
