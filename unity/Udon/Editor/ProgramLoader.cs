using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.Serialization;
using VRC.Udon.Common;
using VRC.Udon.Common.Interfaces;
using VRC.Udon.UAssembly.Assembler;
using VRC.Udon.UAssembly.Interfaces;
#if SCENEWRIGHT_NETWORK_CALLS
using VRC.SDK3.UdonNetworkCalling;
#endif

namespace Scenewright.Udon
{
    /// <summary>Makes the SDK's program from the two texts of `scenewright udon build`.</summary>
    internal sealed class ProgramLoader : IUdonHeapFactory, IUAssemblyTypeResolver
    {
        private const int Version = 1;
        private readonly Func<string, Type> findType;
        private readonly Map heap;

        public ProgramLoader(string heapText, Func<string, Type> findType)
        {
            this.findType = findType;
            heap = (Map)Json.Parse(heapText);
            if (heap.Number("version") != Version) throw new FormatException("It is from another version of Scenewright. Run `scenewright setup --unity-package`.");
        }

        public string SyncMode => heap.Text("syncMode");

        public IUdonProgram Assemble(string assembly)
        {
            var program = new UAssemblyAssembler(this, this).Assemble(assembly);
            foreach (var (symbol, stored) in heap.Child("values"))
            {
                var value = Read(stored);
                var declared = program.SymbolTable.GetSymbolType(symbol);
                program.Heap.SetHeapVariable(program.SymbolTable.GetAddressFromSymbol(symbol), value, declared.IsInstanceOfType(value) ? declared : value.GetType());
            }
#if !SCENEWRIGHT_NETWORK_CALLS
            if (heap.Items("networkCalls").Count > 0) throw new NotSupportedException("[NetworkCallable] needs Worlds SDK 3.8.1 or later.");
#endif
            return program;
        }

        /// <summary>A new copy, so that the Inspector cannot change the program's own array.</summary>
        public object InitialValue(string symbol) => Read(heap.Child("values").Get(symbol));

#if SCENEWRIGHT_NETWORK_CALLS
        public NetworkCallingEntrypointMetadata[] NetworkCalls() => heap.Items("networkCalls").Cast<Map>().Select(call =>
            new NetworkCallingEntrypointMetadata(
                call.Text("entry"),
                new NetworkCallableAttribute((int)call.Number("maxEventsPerSecond")),
                call.Items("parameters").Cast<Map>().Select(it => new NetworkCallingParameterMetadata(it.Text("symbol"), GetTypeFromTypeString(it.Text("type")))).ToArray())).ToArray();
#endif

        public Type GetTypeFromTypeString(string name) => findType(name) ?? throw new TypeLoadException($"This SDK has no type {name}.");

        // The assembler's own heap has 512 slots.
        public IUdonHeap ConstructUdonHeap() => new UdonHeap((uint)heap.Number("heapSize"));
        public IUdonHeap ConstructUdonHeap(uint heapSize) => ConstructUdonHeap();

        private object Read(object stored)
        {
            if (!(stored is Map map)) return null;
            var type = GetTypeFromTypeString(map.Text("type"));
            if (map.Items("items") is { } items)
            {
                var array = Array.CreateInstance(type.GetElementType(), items.Count);
                for (var at = 0; at < items.Count; at++) array.SetValue(Read(items[at]), at);
                return array;
            }
            if (map.Items("fields") is { } values)
            {
                if (values.Count == 0) return Activator.CreateInstance(type);
                var whole = FormatterServices.GetUninitializedObject(type);
                var fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic).OrderBy(field => field.MetadataToken).ToArray();
                if (fields.Length != values.Count) throw new FormatException($"This SDK's {type.Name} has {fields.Length} fields, not {values.Count}.");
                for (var at = 0; at < fields.Length; at++) fields[at].SetValue(whole, Read(values[at]));
                return whole;
            }
            if (map.Items("utf16") is { } units) return new string(units.Select(unit => (char)(double)unit).ToArray());
            if (map.Text("enum") is { } number) return Enum.ToObject(type, long.Parse(number, CultureInfo.InvariantCulture));
            return Scalar(type, map.Get("value") ?? throw new FormatException($"A {type.Name} has no value."));
        }

        private object Scalar(Type type, object value) => value switch
        {
            string name when type == typeof(Type) => GetTypeFromTypeString(name),
            double unit when type == typeof(char) => (object)(char)unit,
            // Mono's parser drops the sign of a zero.
            "-0.0" when type == typeof(float) => BitConverter.Int32BitsToSingle(int.MinValue),
            "-0.0" when type == typeof(double) => BitConverter.Int64BitsToDouble(long.MinValue),
            string digits when type == typeof(decimal) => decimal.Parse(digits, NumberStyles.Float, CultureInfo.InvariantCulture),
            _ => Convert.ChangeType(value, type, CultureInfo.InvariantCulture),
        };
    }
}
