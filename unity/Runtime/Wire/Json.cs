using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Scenewright
{
    /// <summary>A JSON object. Its readers give the fallback for a missing or null key, and refuse a wrong type.</summary>
    internal sealed class Map : Dictionary<string, object>
    {
        public object Get(string key) => TryGetValue(key, out var value) ? value : null;
        public string Text(string key) => As<string>(key, null, "text");
        public bool Flag(string key) => As(key, false, "true or false");
        public double Number(string key, double fallback = 0) => As(key, fallback, "a number");
        public Map Child(string key) => As<Map>(key, null, "an object");
        public List<object> Items(string key) => As<List<object>>(key, null, "a list");
        public string Required(string key) => Text(key) ?? throw LinkError.Invalid($"`{key}` is missing.");

        private T As<T>(string key, T fallback, string expected) => Get(key) switch
        {
            null => fallback,
            T value => value,
            _ => throw LinkError.Invalid($"`{key}` must be {expected}."),
        };
    }

    /// <summary>Reads and writes null, bool, numbers, string, lists and <see cref="Map"/>. Numbers are read as double.</summary>
    internal sealed class Json
    {
        private const int MaxDepth = 64;
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
        private readonly string text;
        private int at;

        private Json(string text) => this.text = text;

        /// <exception cref="FormatException">The text is not one JSON value.</exception>
        public static object Parse(string text)
        {
            var reader = new Json(text);
            var value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == text.Length ? value : throw reader.Unexpected();
        }

        public static string Write(object value)
        {
            var output = new StringBuilder();
            Write(output, value);
            return output.ToString();
        }

        /// <summary>Writes each item of a list before it asks for the next.</summary>
        public static void Write(StringBuilder output, object value)
        {
            switch (value)
            {
                case null: output.Append("null"); break;
                case string words: WriteText(output, words); break;
                case int number when number >= 0: output.Append(number); break;
                case bool flag: output.Append(flag ? "true" : "false"); break;
                case float number when !float.IsFinite(number): WriteText(output, number.ToString(Invariant)); break;
                case double number when !double.IsFinite(number): WriteText(output, number.ToString(Invariant)); break;
                case float or double: output.Append(((IFormattable)value).ToString("R", Invariant)); break;
                case int or long or uint or ulong or short or ushort or byte or sbyte or decimal:
                    output.Append(((IFormattable)value).ToString(null, Invariant));
                    break;
                case IDictionary map:
                    output.Append('{');
                    foreach (DictionaryEntry entry in map)
                    {
                        WriteText(output, entry.Key.ToString());
                        Write(output.Append(':'), entry.Value);
                        output.Append(',');
                    }
                    Close(output, '}');
                    break;
                case IEnumerable items:
                    output.Append('[');
                    foreach (var item in items)
                    {
                        Write(output, item);
                        output.Append(',');
                    }
                    Close(output, ']');
                    break;
                default: WriteText(output, value.ToString()); break;
            }
        }

        private static void Close(StringBuilder output, char bracket)
        {
            if (output[output.Length - 1] == ',') output.Length--;
            output.Append(bracket);
        }

        // Half of a surrogate pair passes here, and becomes U+FFFD when the line is encoded.
        private static void WriteText(StringBuilder output, string words)
        {
            output.Append('"');
            foreach (var letter in words)
            {
                if (letter == '"' || letter == '\\') output.Append('\\').Append(letter);
                else if (letter < ' ') output.Append("\\u").Append(((int)letter).ToString("x4", Invariant));
                else output.Append(letter);
            }
            output.Append('"');
        }

        private object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw new FormatException($"The JSON is nested more than {MaxDepth} levels deep.");
            if (Take("{"))
            {
                var map = new Map();
                if (Take("}")) return map;
                do
                {
                    Expect("\"");
                    var key = ReadText();
                    Expect(":");
                    map[key] = ReadValue(depth + 1);
                } while (Take(","));
                Expect("}");
                return map;
            }
            if (Take("["))
            {
                var items = new List<object>();
                if (Take("]")) return items;
                do items.Add(ReadValue(depth + 1));
                while (Take(","));
                Expect("]");
                return items;
            }
            if (Take("\"")) return ReadText();
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return null;
            var start = at;
            while (at < text.Length && "+-.eE0123456789".IndexOf(text[at]) >= 0) at++;
            var parsed = double.TryParse(text.Substring(start, at - start), NumberStyles.Float, Invariant, out var number);
            return parsed && double.IsFinite(number) ? number : throw Unexpected();
        }

        private string ReadText()
        {
            var words = new StringBuilder();
            for (var letter = Next(); letter != '"'; letter = Next()) words.Append(letter == '\\' ? ReadEscape() : letter);
            return words.ToString();
        }

        private char ReadEscape()
        {
            var letter = Next();
            if (letter == 'u') return (char)ushort.Parse($"{Next()}{Next()}{Next()}{Next()}", NumberStyles.AllowHexSpecifier, Invariant);
            var index = "\"\\/bfnrt".IndexOf(letter);
            return index >= 0 ? "\"\\/\b\f\n\r\t"[index] : throw Unexpected();
        }

        private char Next() => at < text.Length ? text[at++] : throw Unexpected();

        private void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n') at++;
        }

        private bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        private void Expect(string token)
        {
            if (!Take(token)) throw Unexpected();
        }

        private FormatException Unexpected() => new FormatException($"The JSON is not valid at character {at}.");
    }
}
