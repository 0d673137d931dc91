// SerializedObject, over a tree whose types are guessed from a file's text.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using StandIn;
using UnityEditor;

namespace StandIn
{
    class Node
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        public string Name, Type, Text;
        public SerializedPropertyType Kind = SerializedPropertyType.Generic;
        public List<Node> Children = new List<Node>();

        /// <summary>From a list, a dictionary or a text.</summary>
        public static Node Of(string name, object value)
        {
            var node = new Node { Name = name, Type = "struct" };
            if (value is List<object> items) return node.With("vector", items.Select(item => Of("data", item)));
            if (value is Dictionary<string, object> link && link.ContainsKey("fileID"))
                return node.Leaf("PPtr", SerializedPropertyType.ObjectReference, link["fileID"] + " " + link.GetValueOrDefault("guid"));
            if (value is Dictionary<string, object> fields) return node.With("struct", fields.Select(field => Of(field.Key, field.Value)));
            var text = (string)value;
            if (name == "guid") return node.With("GUID", Words(text, true));
            if (name == "m_LayerCollisionMatrix") return node.With("words", Words(text, false));
            long whole;
            float number;
            if (name == "enabled") return node.Leaf("bool", SerializedPropertyType.Boolean, text);
            if (long.TryParse(text, out whole) && whole.ToString(Invariant) == text)
                return node.Leaf(name == "uniqueID" ? "uint" : "int", SerializedPropertyType.Integer, text);
            if (float.TryParse(text, NumberStyles.Float, Invariant, out number) && number.ToString("R", Invariant) == text)
                return node.Leaf("float", SerializedPropertyType.Float, text);
            return node.Leaf("string", SerializedPropertyType.String, text);
        }

        static IEnumerable<Node> Words(string digits, bool isGuid) => Enumerable.Range(0, digits.Length / 8).Select(word =>
        {
            var value = Enumerable.Range(0, 8).Sum(at => Convert.ToInt64(digits.Substring(word * 8 + at, 1), 16) << Shift(at, isGuid));
            return new Node { Name = "data[" + word + "]" }.Leaf("uint", SerializedPropertyType.Integer, value.ToString(Invariant));
        });

        static int Shift(int digit, bool isGuid) => 4 * (isGuid ? digit : digit ^ 1);

        Node With(string type, IEnumerable<Node> children)
        {
            Type = type;
            Children = children.ToList();
            return this;
        }

        Node Leaf(string type, SerializedPropertyType kind, string text)
        {
            Type = type;
            Kind = kind;
            Text = text;
            return this;
        }

        public Node Copy() => new Node { Name = Name }.Leaf(Type, Kind, Text).With(Type, Children.Select(child => child.Copy()));

        public string Flat() => $"{Name}:{Text}({string.Concat(Children.Select(child => child.Flat()))})";

        public object Plain()
        {
            if (Type == "vector") return Children.Select(child => child.Plain()).ToList();
            if (Type == "struct") return Children.ToDictionary(child => child.Name, child => child.Plain());
            if (Type == "PPtr") return new Dictionary<string, object> { ["fileID"] = Text.Split(' ')[0], ["guid"] = Text.Split(' ')[1] };
            return Text ?? string.Concat(Children.SelectMany(word =>
                Enumerable.Range(0, 8).Select(at => (long.Parse(word.Text) >> Shift(at, Type == "GUID") & 15).ToString("x"))));
        }
    }
}

namespace UnityEditor
{
    public enum SerializedPropertyType { Generic = -1, Integer, Boolean, Float, String, ObjectReference = 5, Enum = 7, Character = 13 }

    public class SerializedObject : IDisposable
    {
        readonly UnityEngine.Object target;
        readonly Node copy;

        public SerializedObject(UnityEngine.Object obj)
        {
            (obj as UnityEngine.ISerializationCallbackReceiver)?.OnBeforeSerialize();
            target = obj;
            copy = obj.Fields.Copy();
        }

        public SerializedProperty FindProperty(string propertyPath) => new SerializedProperty { At = copy }.FindPropertyRelative(propertyPath);

        public bool ApplyModifiedPropertiesWithoutUndo()
        {
            if (copy.Flat() == target.Fields.Flat()) return false;
            target.Fields = copy.Copy();
            return target.Dirty = true;
        }

        public void Dispose() { }
    }

    public class SerializedProperty
    {
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        internal Node At;

        public string type => At.Type;
        public SerializedPropertyType propertyType => At.Kind;
        public bool isArray => type == "vector" || type == "words" || type == "string";
        public string arrayElementType => type == "words" ? "uint" : type == "string" ? "char" : "struct";
        public SerializedProperty GetArrayElementAtIndex(int index) => new SerializedProperty { At = At.Children[index] };

        public SerializedProperty FindPropertyRelative(string relativePropertyPath) =>
            At.Children.Where(child => child.Name == relativePropertyPath).Select(child => new SerializedProperty { At = child }).FirstOrDefault();

        public int arraySize
        {
            get { return At.Children.Count; }
            set
            {
                // A new item repeats the last one.
                while (arraySize < value) At.Children.Add(At.Children.LastOrDefault()?.Copy() ?? FirstItem());
                At.Children.RemoveRange(value, arraySize - value);
            }
        }

        Node FirstItem() =>
            Node.Of("data", At.Name == "m_Scenes" ? new Dictionary<string, object> { ["enabled"] = "0", ["path"] = "", ["guid"] = new string('0', 32) } : (object)"");

        Node As(SerializedPropertyType kind)
        {
            if (At.Kind != kind) World.Now.Harms.Add("error: " + At.Name + " is not of the type " + kind);
            return At;
        }

        public string stringValue
        {
            get { return As(SerializedPropertyType.String).Text; }
            set { As(SerializedPropertyType.String).Text = value; }
        }

        public bool boolValue
        {
            get { return As(SerializedPropertyType.Boolean).Text != "0"; }
            set { As(SerializedPropertyType.Boolean).Text = value ? "1" : "0"; }
        }

        public long longValue
        {
            get { return long.Parse(As(SerializedPropertyType.Integer).Text, Invariant); }
            set
            {
                var clamped = type == "uint" ? Math.Clamp(value, 0, uint.MaxValue) : Math.Clamp(value, int.MinValue, int.MaxValue);
                As(SerializedPropertyType.Integer).Text = clamped.ToString(Invariant);
            }
        }

        public float floatValue => float.Parse(As(SerializedPropertyType.Float).Text, Invariant);

        public double doubleValue
        {
            get { return floatValue; }
            set { As(SerializedPropertyType.Float).Text = ((float)value).ToString("R", Invariant); }
        }

        public UnityEngine.Object objectReferenceValue
        {
            get
            {
                var address = As(SerializedPropertyType.ObjectReference).Text;
                return World.Now.Files.SelectMany(file => file.Objects).FirstOrDefault(item => item.FileId + " " + item.File.Guid == address);
            }
            set { As(SerializedPropertyType.ObjectReference).Text = value == null ? "0 " : value.FileId + " " + value.File.Guid; }
        }
    }
}
