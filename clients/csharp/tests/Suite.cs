using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Octway.Client;

namespace Octway.Tests
{
    internal sealed class Suite
    {
        public int Passed { get; private set; }
        public int Failed { get; private set; }

        public void Test(string name, Action body)
        {
            try
            {
                body();
                Passed++;
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {name}: {error}");
                Failed++;
            }
        }

        /// <summary>Gives a way to run tests, each in a fresh scene.</summary>
        public Action<string, Action<T>> InScenes<T>(Func<T> setUp) where T : IDisposable => (name, body) => Test(name, () =>
        {
            using (T scene = setUp())
                body(scene);
        });
    }

    internal static class Assert
    {
        /// <summary>Only a failing test waits this long.</summary>
        public static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

        public static void That(bool condition, string claim)
        {
            if (!condition)
                throw new InvalidOperationException($"expected that {claim}");
        }

        public static void Equal<T>(T expected, T actual) => That(Equals(expected, actual), $"{actual} is {expected}");

        public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
            That(expected.SequenceEqual(actual), $"[{string.Join(" ", actual)}] is [{string.Join(" ", expected)}]");

        public static void Contains(string part, string text) => That(text.Contains(part), $"\"{text}\" has \"{part}\"");

        public static T Throws<T>(Func<object> make) where T : Exception => Throws<T>(() => { make(); });

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"expected a {typeof(T).Name}");
        }

        public static void Refused(PathError kind, Func<object> action) => Equal(kind, Throws<PathException>(action).Kind);

        public static void Refused(PathError kind, Action action) => Equal(kind, Throws<PathException>(action).Kind);

        /// <summary>Gives the message.</summary>
        public static string Fails(ErrorCode code, Task call)
        {
            ServiceException error = Throws<ServiceException>(() => Await(call));
            That(error.Code == code, $"{error.Code} ({error.Message}) is {code}");
            return error.Message;
        }

        public static Task Await(Task task)
        {
            That(Task.WaitAny(new[] { task }, Patience) == 0, "the task ends");
            task.GetAwaiter().GetResult();
            return task;
        }

        public static T Await<T>(Task<T> task) => ((Task<T>)Await((Task)task)).Result;

        public static OctwayClient PatientClient(params string[] addresses) =>
            new OctwayClient(addresses, new ClientOptions { Timeout = Patience });
    }
}
