using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using StandIn;
using UnityEngine;
using UnityEngine.Events;
using Fields = System.Collections.Generic.Dictionary<string, object>;

/// <summary>
/// Plays a real scene with the project's own scripts. <c>-objects FILE</c> names the scene as Scenewright reads it, in JSON:
/// <c>{product, name, objects: [{path, values, components: {class: values}}]}</c>. Each load reads the file again.
/// </summary>
public static class SceneFile
{
    private const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.IgnoreCase;
    private static readonly string[] PassedOver = { "AudioListener", "CanvasRenderer", "Light", "MeshCollider", "MeshFilter", "StandaloneInputModule" };
    private static readonly Type[] Types = new[] { typeof(SceneFile), typeof(GameObject) }.SelectMany(type => type.Assembly.GetTypes()).Where(typeof(Component).IsAssignableFrom).ToArray();
    private static readonly Dictionary<string, GameObject> Made = new Dictionary<string, GameObject>();

    public static void Main()
    {
        var name = (string)Read()["name"];
        Application.productName = (string)Read()["product"];
        Scenes.Define(name, Build);
        Loop.Run(name);
    }

    private static Fields Read()
    {
        var parse = typeof(Scenewright.CustomTools).Assembly.GetType("Scenewright.Json").GetMethod("Parse", new[] { typeof(string) });
        return (Fields)parse.Invoke(null, new object[] { File.ReadAllText(Loop.Argument("-objects")) });
    }

    // All objects come first, since a value may refer to a later one.
    private static void Build()
    {
        var values = new List<(object Owner, Fields Values)>();
        foreach (Fields row in (List<object>)Read()["objects"])
        {
            var (path, own) = ((string)row["path"], (Fields)row["values"]);
            var made = Made[path] = new GameObject((string)own["m_Name"]) { tag = (string)own["m_TagString"] };
            var parent = path.Substring(0, path.LastIndexOf('/'));
            if (parent != "") made.transform.SetParent(Made[parent].transform, false);
            made.SetActive((bool)own["m_IsActive"]);
            foreach (var (name, fields) in ((Fields)row["components"]).Where(each => !PassedOver.Contains(each.Key)))
                values.Add((made.GetComponent(Class(name)) ?? made.AddComponent(Class(name)), (Fields)fields));
        }
        foreach (var (owner, fields) in values) Fill(owner, fields);
    }

    private static Type Class(string name) => Types.FirstOrDefault(type => type.Name == name) ?? throw new NotSupportedException($"The stand-in has no {name}.");

    // What the stand-in's class lacks is passed over.
    private static object Fill(object owner, Fields fields)
    {
        foreach (var (key, value) in fields)
        {
            var name = key.StartsWith("m_") ? key.Substring(2) : key;
            var property = owner.GetType().GetProperty(name, Members);
            if (property?.PropertyType == typeof(UnityEvent)) Listen((UnityEvent)property.GetValue(owner), (Fields)value);
            else if (owner.GetType().GetField(key, Members) is { } field) field.SetValue(owner, Value(value, field.FieldType));
            else if (property is { CanWrite: true } && name != "Name") property.SetValue(owner, Value(value, property.PropertyType));
        }
        return owner;
    }

    private static object Value(object json, Type type) => json switch
    {
        null => null,
        Fields link when link.TryGetValue("object", out var path) =>
            link.TryGetValue("component", out var name) ? Made[(string)path].GetComponent(Class((string)name)) : (object)Made[(string)path],
        Fields fields => Fill(Activator.CreateInstance(type), fields),
        string member when type.IsEnum => Enum.Parse(type, member),
        _ => Convert.ChangeType(json, type),
    };

    private static void Listen(UnityEvent source, Fields saved)
    {
        foreach (Fields call in (List<object>)((Fields)saved["m_PersistentCalls"])["m_Calls"])
        {
            var target = Value(call["m_Target"], null);
            source.AddListener((UnityAction)Delegate.CreateDelegate(typeof(UnityAction), target, (string)call["m_MethodName"]));
        }
    }
}
