// Loads one program asset, and then obeys its arguments as a person in the editor would.
using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Reflection;
using Scenewright;
using Scenewright.Editor;
using Scenewright.Udon;
using UnityEditor;
using UnityEngine;
using VRC.SDKBase.Editor.BuildPipeline;
using VRC.Udon;
using VRC.Udon.Graph;
using static VRC.Udon.Graph.UdonNodeParameter.ParameterType;

static class Host
{
    const BindingFlags Hidden = BindingFlags.Static | BindingFlags.NonPublic;

    static void Main(string[] orders)
    {
        Directory.CreateDirectory("Temp");
        var stored = (Map)Json.Parse(File.ReadAllText(orders[0]));
        var path = stored.Child("script").Text("asset");
        var script = new MonoScript { Path = path, name = Path.GetFileNameWithoutExtension(path) };
        var ours = new ScenewrightProgram { Path = "ours", name = "Ours", script = script, className = stored.Text("className"), assembly = stored.Text("assembly"), heap = stored.Text("heap") };
        var theirs = new UdonSharp.UdonSharpProgramAsset { Path = "theirs", sourceCsScript = script };
        AssetDatabase.Assets.AddRange(new UnityEngine.Object[] { ours, theirs });
        var starters = typeof(Host).Assembly.GetTypes().SelectMany(type => type.GetMethods(Hidden)).Where(method => method.IsDefined(typeof(InitializeOnLoadMethodAttribute)));
        foreach (var starter in starters) starter.Invoke(null, null);
        foreach (var words in orders.Skip(1).Select(order => order.Split('|')))
        {
            switch (words[0])
            {
                case "load": ours.RefreshProgram(); break;
                case "edit": File.WriteAllText(path, File.ReadAllText(path).Replace(words[1], words[2])); break;
                case "reload": Reload(); break;
                case "play": EditorApplication.Play(); break;
                case "label": theirs.Labels = "Scenewright"; break;
                case "upload": Debug.Log("upload: " + new BuildTrigger().OnBuildRequested(VRCSDKRequestedBuildType.Scene)); break;
                case "theirs": Debug.Log("theirs: " + (theirs.SerializedProgramAsset.Program == null ? "untouched" : Slot(theirs, words[1]))); break;
                case "slots": Debug.Log(string.Join("; ", words.Skip(1).Select(symbol => $"{symbol} = {Slot(ours, symbol)}"))); break;
                case "default": Debug.Log("default: " + Words(ours.Default(words[1]))); break;
                case "calls": Debug.Log(string.Join("; ", ours.SerializedProgramAsset.Calls.Select(call => call.Words))); break;
                case "scene": ProcessScene(ours); break;
                case "press": Press(words[1]); break;
                default: throw new ArgumentException(words[0]);
            }
        }
    }

    static string Slot(AbstractUdonProgramSource source, string symbol)
    {
        var program = source.SerializedProgramAsset.Program;
        return Words(((VRC.Udon.Common.UdonHeap)program.Heap).Slots[program.SymbolTable.GetAddressFromSymbol(symbol)]);
    }

    static string Words(object value) => value is Array items ? $"[{string.Join(", ", ((IEnumerable)items).Cast<object>().Select(Words))}]" : $"{value?.GetType().Name} {value}";

    static void Reload()
    {
        var none = new string[0];
        typeof(ImportTrigger).GetMethod("OnPostprocessAllAssets", Hidden).Invoke(null, new object[] { none, none, none, none, true });
        EditorApplication.update();
    }

    static void ProcessScene(ScenewrightProgram program)
    {
        var (root, behaviour) = (new GameObject(), new UdonBehaviour { programSource = program });
        behaviour.publicVariables.All["empty"] = (typeof(Transform), null);
        behaviour.publicVariables.All["set"] = (typeof(GameObject), root);
        behaviour.publicVariables.All["text"] = (typeof(string), null);
        root.Components.Add(behaviour);
        new BuildTrigger().OnProcessScene(new UnityEngine.SceneManagement.Scene { Root = root }, null);
        Debug.Log($"scene: {behaviour.SyncMethod}, {string.Join(", ", behaviour.publicVariables.VariableSymbols)}");
    }

    static void Press(string button)
    {
        static UdonNodeDefinition Node(string name, Type type, params (string name, Type type, UdonNodeParameter.ParameterType way)[] slots) =>
            new UdonNodeDefinition { fullName = name, type = type, parameters = slots.Select(it => new UdonNodeParameter { name = it.name, type = it.type, parameterType = it.way }).ToList() };
        VRC.Udon.Editor.UdonEditorManager.Instance.Nodes.AddRange(new[]
        {
            Node("UnityEngineTransform.__Spin__UnityEngineSpace_SystemInt32Ref__SystemInt64Array", typeof(Transform),
                ("instance", typeof(Transform), IN), ("space", typeof(Space), IN), ("turns", typeof(int).MakeByRefType(), IN_OUT), ("", typeof(long[]), OUT)),
            Node("Event_OnSpun", null, ("by", typeof(Transform), OUT)),
            Node("Type_SystemString", typeof(string)),
            Node("Type_SystemInt64", typeof(long)),
            Node("Type_SystemUInt32", typeof(uint)),
        });
        Settle();
        GUILayout.Pressing = button;
        LinkWindow.Draw();
        GUILayout.Pressing = null;
        Settle();
        Debug.Log("window: " + EditorGUILayout.Shown);
    }

    static void Settle()
    {
        for (LinkWindow.Draw(); EditorGUILayout.Shown == "Working..."; LinkWindow.Draw()) System.Threading.Thread.Sleep(10);
    }
}
