namespace Octway.Client
{
    /// <summary>An answer about one map.</summary>
    public abstract class WorldReply : IReadable
    {
        internal WorldReply() { }

        /// <summary>The exact map that answered.</summary>
        public string MapHash { get; internal set; }

        internal abstract void ReadField(WireReader field);

        void IReadable.ReadField(WireReader field) => ReadField(field);
    }

    internal sealed class ErrorReply : IReadable
    {
        public ErrorCode Code { get; private set; }
        public string Message { get; private set; } = "";

        /// <summary>Another attempt may succeed.</summary>
        public bool IsTransient => Code == ErrorCode.Overloaded || Code == ErrorCode.Draining;

        public ServiceException ToException() => new ServiceException(Code, Message);

        public void ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Code = (ErrorCode)field.UInt32(); break;
                case 2: Message = field.String(); break;
            }
        }
    }

    internal sealed class AuthReply : IReadable
    {
        public void ReadField(WireReader field) { }
    }

    internal sealed class Response : IReadable
    {
        private string _mapHash = "";

        /// <summary>0: about the connection itself.</summary>
        public uint Id { get; private set; }
        public Operation Operation { get; private set; }
        public IReadable Result { get; private set; }
        public ErrorReply Error { get; private set; }

        /// <summary>Why the result could not be read, such as a bad path in it.</summary>
        public PathException Fault { get; private set; }

        public static Response Decode(byte[] bytes)
        {
            Response response = new WireReader(bytes).ReadInto(new Response());
            if (response.Result is WorldReply reply)
                reply.MapHash = response._mapHash;
            return response;
        }

        public void ReadField(WireReader field)
        {
            switch (field.Number)
            {
                case 1: Id = field.UInt32(); break;
                case 2: _mapHash = field.String(); break;
                case (int)Operation.Find: ReadResult(field, new FindReply()); break;
                case (int)Operation.Check: ReadResult(field, new CheckReply()); break;
                case (int)Operation.Reach: ReadResult(field, new ReachReply()); break;
                case (int)Operation.Sight: ReadResult(field, new SightReply()); break;
                case (int)Operation.PutMap: ReadResult(field, new MapInfo()); break;
                case (int)Operation.Info: ReadResult(field, new InfoReply()); break;
                case (int)Operation.Auth: ReadResult(field, new AuthReply()); break;
                case (int)Operation.GetMap: ReadResult(field, new GetMapReply()); break;
                case (int)Operation.Record: ReadResult(field, new RecordReply()); break;
                case (int)Operation.Snapshot:
                case (int)Operation.Watch: ReadResult(field, new EventPage()); break;
                case 15: Error = field.Message(new ErrorReply()); break;
            }
        }

        private void ReadResult(WireReader field, IReadable result)
        {
            Operation = (Operation)field.Number;
            Result = result;
            WireReader body = field.Nested();
            try
            {
                body.ReadInto(result);
            }
            catch (PathException fault)
            {
                Fault = fault;
            }
        }
    }
}
