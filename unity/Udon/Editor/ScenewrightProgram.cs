using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using VRC.Udon;
using VRC.Udon.Editor;
using VRC.Udon.Editor.ProgramSources;
using SyncType = VRC.SDKBase.Networking.SyncType;

namespace Scenewright.Udon
{
    /// <summary>A behaviour as Scenewright compiled it. `udon attach` writes these, and an UdonBehaviour runs one.</summary>
    [CreateAssetMenu(menuName = "VRChat/Udon/Scenewright Program", fileName = "New Program")]
    public sealed class ScenewrightProgram : UdonProgramAsset
    {
        [HideInInspector] public int version = 1;
        public MonoScript script;
        [Tooltip("The full name. If it is empty, the class is the one with the script's name.")] public string className = "";
        [HideInInspector] public string assembly = "";
        [HideInInspector] public string heap = "";

        [NonSerialized] private (string heap, ProgramLoader loader) loaded;

        /// <summary>Why the program is not that of its source.</summary>
        internal string Fault { get; set; }

        private ProgramLoader Loader => (ReferenceEquals(loaded.heap, heap) ? loaded : loaded = (heap, LoaderOf(heap))).loader;

        internal static ProgramLoader LoaderOf(string heap) => new ProgramLoader(heap, UdonEditorManager.Instance.GetTypeFromTypeString);

        protected override void RefreshProgramImpl()
        {
            program = null;
            if (heap == "") return;
            try
            {
                program = Loader.Assemble(assembly);
            }
            catch (Exception error)
            {
                Debug.LogError(Fault = $"{name} could not be loaded. {error.Message}", this);
            }
        }

#if SCENEWRIGHT_NETWORK_CALLS
        protected override VRC.SDK3.UdonNetworkCalling.NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata() => Loader.NetworkCalls();
#endif

        protected override object GetPublicVariableDefaultValue(string symbol, Type type) =>
            Loader.InitialValue(symbol) ?? (program.SymbolTable.GetSymbolType(symbol) is { IsValueType: true } declared ? Activator.CreateInstance(declared) : null);

        protected override void DrawProgramSourceGUI(UdonBehaviour udonBehaviour, ref bool dirty)
        {
            if (Fault != null) EditorGUILayout.HelpBox(Fault, MessageType.Error);
            if (program == null) return;
            DrawInteractionArea(udonBehaviour);
            DrawPublicVariables(udonBehaviour, ref dirty);
            if (udonBehaviour != null && !Application.isPlaying) dirty |= Conform(udonBehaviour);
        }

        /// <summary>Gives a behaviour the source's sync mode. True if that changed it.</summary>
        internal bool Conform(UdonBehaviour behaviour)
        {
            // The SDK would take a null of these types for the behaviour's own object.
            var variables = behaviour.publicVariables;
            foreach (var symbol in variables.VariableSymbols.ToArray())
            {
                variables.TryGetVariableType(symbol, out var type);
                variables.TryGetVariableValue(symbol, out object value);
                var meansSelf = type == typeof(GameObject) || type == typeof(Transform) || type == typeof(UdonBehaviour);
                if (meansSelf && value as UnityEngine.Object == null) variables.RemoveVariable(symbol);
            }
            if (heap == "" || !Enum.TryParse(Loader.SyncMode, true, out SyncType wanted) || behaviour.SyncMethod == wanted) return false;
            behaviour.SyncMethod = wanted;
            return true;
        }
    }

    [CustomEditor(typeof(ScenewrightProgram))]
    internal sealed class ScenewrightProgramEditor : UdonProgramAssetEditor
    {
        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            if (GUILayout.Button("Compile")) Rebuild.All();
            base.OnInspectorGUI();
        }
    }
}
