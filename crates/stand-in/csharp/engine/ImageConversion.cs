using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text;

namespace UnityEngine
{
    public static class ImageConversion
    {
        public static byte[] EncodeToPNG(this Texture2D tex)
        {
            var (stride, packed) = (tex.width * 3, new MemoryStream());
            var rows = new byte[(stride + 1) * tex.height];
            for (var y = 0; y < tex.height; y++) Array.Copy(tex.Pixels, (tex.height - 1 - y) * stride, rows, y * (stride + 1) + 1, stride);
            packed.Write(new byte[] { 0x78, 0x01 });
            using (var deflate = new DeflateStream(packed, CompressionLevel.Fastest, true)) deflate.Write(rows);
            var (low, high) = (1u, 0u);
            foreach (var value in rows) high = (high + (low = (low + value) % 65521)) % 65521;
            packed.Write(BigEndian(high << 16 | low));
            var header = BigEndian((uint)tex.width).Concat(BigEndian((uint)tex.height)).Concat(new byte[] { 8, 2, 0, 0, 0 });
            var signature = new byte[] { 0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A };
            return signature.Concat(Chunk("IHDR", header)).Concat(Chunk("IDAT", packed.ToArray())).Concat(Chunk("IEND", new byte[0])).ToArray();
        }

        /// <summary>A baseline JPEG that keeps only the mean colour of each block of 8 by 8 pixels, in coarser steps at a lower quality.</summary>
        public static byte[] EncodeToJPG(this Texture2D tex, int quality)
        {
            var step = 1 + (100 - quality) / 2;
            var file = new List<byte> { 0xFF, 0xD8 };
            void Segment(int marker, params IEnumerable<int>[] parts)
            {
                var body = parts.SelectMany(part => part).ToList();
                file.AddRange(new[] { 0xFF, marker, (body.Count + 2) >> 8, body.Count + 2 }.Concat(body).Select(value => (byte)value));
            }
            Segment(0xDB, new[] { 0 }, Enumerable.Repeat(step, 64));
            Segment(0xC0, new[] { 8, tex.height >> 8, tex.height, tex.width >> 8, tex.width, 3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0 });
            // Four bits give the length of a mean's difference, and one bit ends the block.
            Segment(0xC4, new[] { 0x00, 0, 0, 0, 12 }, new int[12], Enumerable.Range(0, 12));
            Segment(0xC4, new[] { 0x10, 1 }, new int[15], new[] { 0 });
            Segment(0xDA, new[] { 3, 1, 0, 2, 0, 3, 0, 0, 63, 0 });
            var (pending, count, before) = (0, 0, new int[3]);
            void Put(int bits, int length)
            {
                for (pending = pending << length | bits, count += length; count >= 8; count -= 8)
                {
                    file.Add((byte)(pending >> (count - 8)));
                    if (file[^1] == 0xFF) file.Add(0);
                }
            }
            for (var top = 0; top < tex.height; top += 8)
            {
                for (var left = 0; left < tex.width; left += 8)
                {
                    var means = BlockMeans(tex, left, top);
                    for (var channel = 0; channel < 3; channel++)
                    {
                        var difference = (int)Math.Round(means[channel] * 8 / step) - before[channel];
                        var length = difference == 0 ? 0 : Convert.ToString(Math.Abs(difference), 2).Length;
                        before[channel] += difference;
                        Put(length, 4);
                        Put(difference < 0 ? difference + (1 << length) - 1 : difference, length);
                        Put(0, 1);
                    }
                }
            }
            if (count > 0) Put((1 << (8 - count)) - 1, 8 - count);
            return file.Append((byte)0xFF).Append((byte)0xD9).ToArray();
        }

        // Y, Cb and Cr, around zero.
        private static double[] BlockMeans(Texture2D tex, int left, int top)
        {
            double r = 0, g = 0, b = 0;
            for (var index = 0; index < 64; index++)
            {
                var at = ((tex.height - 1 - Math.Min(top + index / 8, tex.height - 1)) * tex.width + Math.Min(left + index % 8, tex.width - 1)) * 3;
                (r, g, b) = (r + tex.Pixels[at] / 64.0, g + tex.Pixels[at + 1] / 64.0, b + tex.Pixels[at + 2] / 64.0);
            }
            var luma = 0.299 * r + 0.587 * g + 0.114 * b;
            return new[] { luma - 128, (b - luma) / 1.772, (r - luma) / 1.402 };
        }

        private static IEnumerable<byte> Chunk(string kind, IEnumerable<byte> data)
        {
            var body = Encoding.ASCII.GetBytes(kind).Concat(data).ToArray();
            var crc = uint.MaxValue;
            foreach (var value in body)
            {
                crc ^= value;
                for (var bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
            }
            return BigEndian((uint)body.Length - 4).Concat(body).Concat(BigEndian(~crc));
        }

        private static byte[] BigEndian(uint value) => new[] { (byte)(value >> 24), (byte)(value >> 16), (byte)(value >> 8), (byte)value };
    }
}
