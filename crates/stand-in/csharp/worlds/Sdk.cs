// As much of VRChat's Worlds SDK as the package uses. Its assembler reads only a program's variables and externs.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon.Common.Interfaces;
using VRC.Udon.Graph;

namespace UdonSharp
{
    public abstract class UdonSharpBehaviour : MonoBehaviour
    {
        public GameObject gameObject => null;
        public virtual void Interact() { }
        public virtual void OnDeserialization() { }
        public void RequestSerialization() { }
    }

    public class UdonSharpProgramAsset : VRC.Udon.Editor.ProgramSources.UdonProgramAsset { public UnityEditor.MonoScript sourceCsScript; }
}

namespace VRC.SDKBase
{
    public class VRCPlayerApi { }
    public class VRCUrl { private readonly string url; public override string ToString() => url; }

    public static class Networking
    {
        public enum SyncType { Unknown, None, Continuous, Manual }
        public static VRCPlayerApi LocalPlayer => null;
        public static void SetOwner(VRCPlayerApi player, GameObject obj) { }
    }
}

namespace VRC.SDKBase.Editor.BuildPipeline
{
    public enum VRCSDKRequestedBuildType { Avatar, Scene }
    public interface IVRCSDKBuildRequestedCallback { int callbackOrder { get; } bool OnBuildRequested(VRCSDKRequestedBuildType requestedBuildType); }
}

namespace VRC.SDK3.UdonNetworkCalling
{
    public class NetworkCallableAttribute : Attribute
    {
        public NetworkCallableAttribute(int maxEventsPerSecond = 0) => MaxEventsPerSecond = maxEventsPerSecond;
        public int MaxEventsPerSecond { get; }
    }

    public class NetworkCallingParameterMetadata
    {
        public readonly string Words;
        public NetworkCallingParameterMetadata(string name, Type type) => Words = $"{type.Name} {name}";
    }

    public class NetworkCallingEntrypointMetadata
    {
        public readonly string Words;
        public NetworkCallingEntrypointMetadata(string name, NetworkCallableAttribute attribute, NetworkCallingParameterMetadata[] parameters) =>
            Words = $"{name}({string.Join(", ", parameters.Select(it => it.Words))}) {attribute.MaxEventsPerSecond} a second";
    }
}

namespace VRC.Udon.Common.Interfaces
{
    public interface IUdonHeap { void SetHeapVariable(uint address, object value, Type type); }
    public interface IUdonHeapFactory { IUdonHeap ConstructUdonHeap(); IUdonHeap ConstructUdonHeap(uint heapSize); }
    public interface IUdonSymbolTable { uint GetAddressFromSymbol(string symbolName); Type GetSymbolType(string symbolName); }
    public interface IUdonProgram { IUdonHeap Heap { get; } IUdonSymbolTable SymbolTable { get; } }
}

namespace VRC.Udon.Common
{
    public class UdonHeap : IUdonHeap
    {
        public readonly object[] Slots;
        public UdonHeap(uint size) => Slots = new object[size];
        public void SetHeapVariable(uint address, object value, Type type) => Slots[address] = type.IsInstanceOfType(value) ? value : throw new InvalidCastException();
    }

    public class UdonVariableTable
    {
        public readonly Dictionary<string, (Type type, object value)> All = new Dictionary<string, (Type, object)>();
        public IReadOnlyCollection<string> VariableSymbols => All.Keys;
        public bool TryGetVariableType(string symbol, out Type type) => (type = All[symbol].type) != null;
        public bool TryGetVariableValue(string symbol, out object value) => (value = All[symbol].value) != null;
        public bool RemoveVariable(string symbol) => All.Remove(symbol);
    }
}

namespace VRC.Udon.UAssembly.Interfaces
{
    public interface IUAssemblyTypeResolver { Type GetTypeFromTypeString(string typeString); }
}

namespace VRC.Udon.UAssembly.Assembler
{
    public class UAssemblyAssembler : IUdonProgram, IUdonSymbolTable
    {
        private readonly Interfaces.IUAssemblyTypeResolver resolver;
        private List<(string name, Type type)> symbols;

        public UAssemblyAssembler(IUdonHeapFactory heapFactory, Interfaces.IUAssemblyTypeResolver typeResolver) => (Heap, resolver) = (heapFactory.ConstructUdonHeap(), typeResolver);

        public IUdonHeap Heap { get; }
        public IUdonSymbolTable SymbolTable => this;
        public uint GetAddressFromSymbol(string symbolName) => checked((uint)symbols.FindIndex(it => it.name == symbolName));
        public Type GetSymbolType(string symbolName) => symbols[(int)GetAddressFromSymbol(symbolName)].type;

        public IUdonProgram Assemble(string assembly)
        {
            symbols = Regex.Matches(assembly, @"(\w+): %(\w+),").Select(it => (it.Groups[1].Value, resolver.GetTypeFromTypeString(it.Groups[2].Value))).ToList();
            var externs = Regex.Matches(assembly, "\"[^\"]*\"").Select(it => it.Value).Distinct().Count();
            return symbols.Count + externs <= ((Common.UdonHeap)Heap).Slots.Length ? this : throw new IndexOutOfRangeException("The heap is too small.");
        }
    }
}

namespace VRC.Udon
{
    public class UdonBehaviour : MonoBehaviour
    {
        public Common.UdonVariableTable publicVariables = new Common.UdonVariableTable();
        public AbstractUdonProgramSource programSource;
        public SDKBase.Networking.SyncType SyncMethod { get; set; }
    }

    public class SerializedUdonProgramAsset : ScriptableObject
    {
        public IUdonProgram Program;
        public NetworkCallingEntrypointMetadata[] Calls;
        public void StoreProgram(IUdonProgram udonProgram, NetworkCallingEntrypointMetadata[] networkCallingMetadata = null) => (Program, Calls) = (udonProgram, networkCallingMetadata);
    }

    public abstract class AbstractUdonProgramSource : ScriptableObject
    {
        public SerializedUdonProgramAsset SerializedProgramAsset { get; } = new SerializedUdonProgramAsset();
    }

    public static class UdonNetworkTypes { public static bool CanSync(Type type) => type.IsPrimitive; }
}

namespace VRC.Udon.Graph
{
    public class UdonNodeParameter
    {
        public enum ParameterType { IN, OUT, IN_OUT }
        public string name;
        public Type type;
        public ParameterType parameterType;
    }

    public class UdonNodeDefinition
    {
        public string fullName;
        public Type type;
        public List<UdonNodeParameter> parameters = new List<UdonNodeParameter>();
        public List<UdonNodeParameter> Outputs => parameters.FindAll(it => it.parameterType == UdonNodeParameter.ParameterType.OUT);
    }
}

namespace VRC.Udon.Editor
{
    public class UdonEditorManager
    {
        public static UdonEditorManager Instance { get; } = new UdonEditorManager();
        public List<UdonNodeDefinition> Nodes = new List<UdonNodeDefinition>();
        public IEnumerable<UdonNodeDefinition> GetNodeDefinitions() => Nodes;

        public Type GetTypeFromTypeString(string name) => name.EndsWith("Array") ? GetTypeFromTypeString(name[..^5])?.MakeArrayType()
            : name == "VRCUdonCommonInterfacesIUdonEventReceiver" ? typeof(UdonBehaviour)
            : typeof(object).Assembly.GetExportedTypes().Concat(GetType().Assembly.GetTypes()).FirstOrDefault(type => type.FullName.Replace(".", "") == name);
    }
}

namespace VRC.Udon.Editor.ProgramSources
{
    public class UdonProgramAssetEditor : UnityEditor.Editor { }

    public class UdonProgramAsset : AbstractUdonProgramSource
    {
        protected IUdonProgram program;

        public void RefreshProgram()
        {
            RefreshProgramImpl();
            if (program != null) SerializedProgramAsset.StoreProgram(program, GetLastNetworkCallingMetadata());
        }

        public object Default(string symbol) => GetPublicVariableDefaultValue(symbol, null);
        protected virtual void RefreshProgramImpl() { }
        protected virtual NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata() => null;
        protected virtual object GetPublicVariableDefaultValue(string symbol, Type type) => null;
        protected virtual void DrawProgramSourceGUI(UdonBehaviour udonBehaviour, ref bool dirty) { }
        protected void DrawInteractionArea(UdonBehaviour udonBehaviour) { }
        protected void DrawPublicVariables(UdonBehaviour udonBehaviour, ref bool dirty) { }
    }
}
