#if UNITY_EDITOR || DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;

namespace Scenewright
{
    /// <summary>One TCP connection that carries lines. Sending never blocks the caller.</summary>
    internal sealed class Line
    {
        public const int MaxBytes = 64 << 20;
        private const int SilenceMilliseconds = 50_000;
        private readonly BlockingCollection<List<byte[]>> outbox = new BlockingCollection<List<byte[]>>();
        private readonly byte[] chunk = new byte[16 << 10];
        private readonly IPEndPoint peer;
        private readonly Socket socket;
        private int chunkStart, chunkEnd;
        private long unsentBytes;
        private volatile bool closed;

        public Line(Hub hub)
        {
            var address = Dns.GetHostAddresses(hub.Host).OrderBy(each => each.AddressFamily != AddressFamily.InterNetwork).First();
            peer = new IPEndPoint(address, hub.Port);
            socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        }

        public bool Closed => closed;

        public void Connect()
        {
            socket.NoDelay = true;
            socket.Connect(peer);
            socket.ReceiveTimeout = socket.SendTimeout = SilenceMilliseconds;
            new Thread(WriteAll) { IsBackground = true, Name = "Scenewright writer" }.Start();
        }

        /// <returns>False if the message is too long, and so was not sent.</returns>
        public bool Send(string start, StringBuilder rest = null)
        {
            // In small pieces: each large array brings a full collection of the game's heap nearer.
            var (encoder, total) = (Encoding.UTF8.GetEncoder(), rest?.Length ?? 0);
            var letters = new char[Math.Min(total, chunk.Length)];
            var pieces = new List<byte[]> { Encoding.UTF8.GetBytes(start) };
            for (var at = 0; at < total; at += letters.Length)
            {
                var count = Math.Min(letters.Length, total - at);
                rest.CopyTo(at, letters, 0, count);
                pieces.Add(new byte[encoder.GetByteCount(letters, 0, count, false)]);
                encoder.GetBytes(letters, 0, count, pieces[pieces.Count - 1], 0, false);
            }
            var length = pieces.Sum(piece => (long)piece.Length) + 1;
            if (length > MaxBytes) return false;
            // A hub that has stopped reading must not fill the game's memory.
            if (Interlocked.Add(ref unsentBytes, length) > 2L * MaxBytes) Close();
            else if (!closed) outbox.Add(pieces);
            return true;
        }

        public string Receive()
        {
            var message = new MemoryStream();
            while (true)
            {
                var end = Array.IndexOf(chunk, (byte)'\n', chunkStart, chunkEnd - chunkStart);
                message.Write(chunk, chunkStart, (end < 0 ? chunkEnd : end) - chunkStart);
                if (message.Length > MaxBytes) throw new IOException("The message is too long.");
                chunkStart = end + 1;
                if (end >= 0) return Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length);
                chunkEnd = socket.Receive(chunk);
                if (chunkEnd == 0) throw new EndOfStreamException();
            }
        }

        /// <summary>Waits a moment for what was sent to leave.</summary>
        public void Flush() => SpinWait.SpinUntil(() => closed || Interlocked.Read(ref unsentBytes) == 0, 500);

        public void Close()
        {
            closed = true;
            outbox.Add(null);
            try
            {
                // Closing alone does not wake a blocked reader everywhere, and that would hang a domain reload.
                socket.Shutdown(SocketShutdown.Both);
            }
            catch (Exception error) when (error is SocketException or ObjectDisposedException)
            {
                // It was not connected.
            }
            socket.Close();
        }

        private void WriteAll()
        {
            try
            {
                var output = new BufferedStream(new NetworkStream(socket), 64 << 10);
                for (var pieces = outbox.Take(); pieces != null; pieces = outbox.Take())
                {
                    foreach (var piece in pieces) output.Write(piece, 0, piece.Length);
                    output.WriteByte((byte)'\n');
                    output.Flush();
                    Interlocked.Add(ref unsentBytes, -pieces.Sum(piece => piece.Length) - 1);
                }
            }
            catch (Exception error) when (error is IOException or SocketException or ObjectDisposedException)
            {
                Close();
            }
        }
    }
}
#endif
