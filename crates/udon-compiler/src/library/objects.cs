// What plain classes, structs, records and tuples need at run time. symbols/plain.rs describes their form.
using System;
using VRC.Udon;
using static Scenewright.Internal.Objects;

namespace Scenewright.Internal
{
    // It stands for `object` as the base of every plain type.
    class PlainObject
    {
        public virtual string ToString() => NameOf(this);
        public virtual bool Equals(object obj) => (object)this == obj;
        public virtual int GetHashCode() => RawHash(this);
        public OwnType GetType() => new OwnType(NameOf(this));
    }

    // What `typeof` and `GetType()` give for a plain type, as Udon cannot make a System.Type for one.
    sealed class OwnType
    {
        readonly string text;

        public OwnType(string text) { this.text = text; }

        public string FullName => text;
        public string Name
        {
            get
            {
                int end = text.IndexOf('[');
                string name = end < 0 ? text : text.Substring(0, end);
                return name.Substring(Math.Max(name.LastIndexOf('.'), name.LastIndexOf('+')) + 1);
            }
        }

        public override string ToString() => text;
        public override bool Equals(object obj) => Is<OwnType>(obj) && Narrow<OwnType>(obj).text == text;
        public override int GetHashCode() => RawHash(text);
        public static bool operator ==(OwnType left, OwnType right) => Same(left, right);
        public static bool operator !=(OwnType left, OwnType right) => !Same(left, right);
    }

    static class Objects
    {
        [Extern("SystemObject.__GetHashCode__SystemInt32")]
        public static extern int RawHash(object value);
        [Extern("SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean")]
        static extern bool RawEquals(object left, object right);
        [Extern("SystemObject.__ToString__SystemString")]
        static extern string RawText(object value);

        // The compiler writes these for each type.
        public static extern bool IsOwn<T>();
        public static extern bool IsNull<T>(T value);
        public static extern bool Is<T>(object value);
        public static extern T Narrow<T>(object value);
        public static extern T Make<T>();
        public static extern T Copy<T>(T record);
        public static extern string NameOfType<T>();
        // As EqualityComparer<T>.Default and Comparer<T>.Default.
        public static extern bool Same<T>(T left, T right);
        public static extern int Compare<T>(T left, T right);
        // Over the fields that T itself declares.
        public static extern bool SameFields<T>(T left, T right);
        public static extern int CompareFields<T>(T left, T right);
        public static extern int HashFields<T>(T value);
        public static extern string Print<T>(T value);

        public static int Hash<T>(T value) => IsNull(value) ? 0 : value.GetHashCode();
        public static OwnType TypeOf<T>() => new OwnType(NameOfType<T>());
        public static OwnType TypeOfValue(object value) =>
            new OwnType(IsTagged(value) ? NameOf(value) : value.GetType().ToString());

        public static string TagOf(object value) => (string)((object[])value)[0];

        public static string NameOf(object value)
        {
            string tag = TagOf(value);
            return tag.Substring(1, tag.IndexOf('¦', 1) - 1);
        }

        static void CheckCast(bool holds, object value, string message)
        {
            if (!holds && value != null) Library.Halt(message);
        }

        static void CheckUnboxing(bool holds, string message)
        {
            if (!holds) Library.Halt(message);
        }

        static bool HasMark(object value, string mark) => value != null && TagOf(value).Contains(mark);

        static bool IsTagged(object value)
        {
            if (!typeof(object[]).IsInstanceOfType(value) || ((object[])value).Length == 0) return false;
            object first = ((object[])value)[0];
            return typeof(string).IsInstanceOfType(first) && ((string)first).StartsWith('¦');
        }

        static bool IsMarked(object value, string mark) => IsTagged(value) && TagOf(value).Contains(mark);

        static bool IsBehaviour(object value, long id) =>
            typeof(UdonBehaviour).IsInstanceOfType(value) && Library.IsA((UdonBehaviour)value, id);

        // These are for an `object` or an interface, which may hold a plain object or anything else.
        static object Shown(object value) => IsTagged(value) ? Narrow<PlainObject>(value).ToString() : value;
        static string BoxedToString(object value) => IsTagged(value) ? Narrow<PlainObject>(value).ToString() : RawText(value);
        static int BoxedGetHashCode(object value) => IsTagged(value) ? Narrow<PlainObject>(value).GetHashCode() : RawHash(value);
        static bool BoxedEquals(object value, object other)
        {
            if (value == null) Library.Halt("NullReferenceException: Equals was called on null.");
            return IsTagged(value) ? Narrow<PlainObject>(value).Equals(other) : RawEquals(value, other);
        }

        // As the static object.Equals.
        static bool AreEqual(object left, object right) =>
            IsTagged(left) ? left == right || right != null && Narrow<PlainObject>(left).Equals(right) : RawEquals(left, right);

        static int HashOfStruct<T>(T value) => HashFields(value);
        static bool EqualsStruct<T>(T value, object other) => Is<T>(other) && SameFields(value, Narrow<T>(other));

        static string Text<T>(T value) => IsNull(value) ? null : value.ToString();

        static object[] AllShown<T>(T[] values)
        {
            if (values == null) return null;
            object[] shown = new object[values.Length];
            for (int at = 0; at < shown.Length; at++) shown[at] = ShownOne(values[at]);
            return shown;
        }

        static bool SameItems<T>(T[] left, T[] right)
        {
            if (left == null || right == null || left.Length != right.Length) return left == right;
            for (int at = 0; at < left.Length; at++)
                if (!Same(left[at], right[at])) return false;
            return true;
        }

        static extern object ShownOne<T>(T value);

        static bool SameEquatable<T>(T left, T right) where T : IEquatable<T> =>
            IsNull(left) ? IsNull(right) : !IsNull(right) && left.Equals(right);

        static bool SameObjects<T>(T left, T right) =>
            IsNull(left) ? IsNull(right) : !IsNull(right) && left.Equals((object)right);

        static int CompareTyped<T>(T left, T right) where T : IComparable<T> =>
            IsNull(left) ? (IsNull(right) ? 0 : -1) : IsNull(right) ? 1 : left.CompareTo(right);

        static int CompareBoxed<T>(T left, T right) where T : IComparable =>
            IsNull(left) ? (IsNull(right) ? 0 : -1) : IsNull(right) ? 1 : left.CompareTo(right);

        static int IndexOf<T>(T[] items, T wanted)
        {
            for (int at = 0; at < items.Length; at++)
                if (Same(items[at], wanted)) return at;
            return -1;
        }

        static int LastIndexOf<T>(T[] items, T wanted)
        {
            int at = items.Length - 1;
            while (at >= 0 && !Same(items[at], wanted)) at--;
            return at;
        }

        static void Sort<T>(T[] items) => Sorting.Sort(items, items.Length);
    }

    // Each record, struct and tuple gets the members of some of the classes below, but for those that it declares.
    // `Self` is its type and `Parent` its base. Its own members hide short names, so the long ones are written.
    static class StructMembers
    {
        public override bool Equals(object obj) =>
            global::Scenewright.Internal.Objects.Is<Self>(obj)
            && global::Scenewright.Internal.Objects.SameFields(this, global::Scenewright.Internal.Objects.Narrow<Self>(obj));
        public override int GetHashCode() => global::Scenewright.Internal.Objects.HashFields(this);
    }

    static class ValueMembers
    {
        public bool Equals(Self other) => global::Scenewright.Internal.Objects.SameFields(this, other);
        public override bool Equals(object obj) =>
            global::Scenewright.Internal.Objects.Is<Self>(obj) && Equals(global::Scenewright.Internal.Objects.Narrow<Self>(obj));
        public override int GetHashCode() => global::Scenewright.Internal.Objects.HashFields(this);
        public override string ToString() => global::Scenewright.Internal.Objects.Print(this);
    }

    static class TupleMembers
    {
        public int CompareTo(Self other) => global::Scenewright.Internal.Objects.CompareFields(this, other);
    }

    static class RecordStructMembers
    {
        public static bool operator ==(Self left, Self right) => left.Equals(right);
        public static bool operator !=(Self left, Self right) => !left.Equals(right);
    }

    static class RecordMembers
    {
        public override bool Equals(object obj) =>
            Equals(global::Scenewright.Internal.Objects.Is<Self>(obj) ? global::Scenewright.Internal.Objects.Narrow<Self>(obj) : null);
        public override string ToString() => global::Scenewright.Internal.Objects.Print(this);
        public static bool operator ==(Self left, Self right) =>
            (object)left == (object)right || (object)left != null && left.Equals(right);
        public static bool operator !=(Self left, Self right) => !(left == right);
    }

    static class FirstRecordMembers
    {
        public virtual bool Equals(Self other) =>
            (object)this == (object)other
            || (object)other != null
                && global::Scenewright.Internal.Objects.TagOf(this) == global::Scenewright.Internal.Objects.TagOf(other)
                && global::Scenewright.Internal.Objects.SameFields(this, other);
        public override int GetHashCode() => global::Scenewright.Internal.Objects.HashFields(this);
    }

    static class DerivedRecordMembers
    {
        public virtual bool Equals(Self other) =>
            (object)this == (object)other
            || base.Equals((Parent)other) && global::Scenewright.Internal.Objects.SameFields(this, other);
        public sealed override bool Equals(Parent other) => Equals((object)other);
        public override int GetHashCode() => base.GetHashCode() * 31 + global::Scenewright.Internal.Objects.HashFields(this);
    }
}
