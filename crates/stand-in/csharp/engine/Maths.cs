using System;

namespace UnityEngine
{
    public static partial class Mathf
    {
        public const float PI = MathF.PI, Deg2Rad = PI / 180;
        public static float Clamp(float value, float low, float high) => Math.Min(Math.Max(value, low), high);
        public static float Clamp01(float value) => Clamp(value, 0, 1);
        public static float Lerp(float from, float to, float share) => from + (to - from) * Clamp01(share);
        public static int RoundToInt(float value) => (int)Math.Round(value);
    }

    [Serializable]
    public partial struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
        public static Vector2 zero => default;
        public static Vector2 one => new Vector2(1, 1);
        public float magnitude => MathF.Sqrt(x * x + y * y);
        public Vector2 normalized => magnitude > 0 ? this / magnitude : zero;
        public static Vector2 Lerp(Vector2 a, Vector2 b, float share) => a + (b - a) * Mathf.Clamp01(share);
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
        public static Vector2 operator *(Vector2 a, Vector2 b) => new Vector2(a.x * b.x, a.y * b.y);
        public static Vector2 operator /(Vector2 a, Vector2 b) => new Vector2(a.x / b.x, a.y / b.y);
        public static Vector2 operator *(Vector2 a, float by) => new Vector2(a.x * by, a.y * by);
        public static Vector2 operator /(Vector2 a, float by) => new Vector2(a.x / by, a.y / by);
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
        public override string ToString() => FormattableString.Invariant($"({x:F2}, {y:F2})");
    }

    [Serializable]
    public partial struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z = 0) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float sqrMagnitude => Dot(this, this);
        public float magnitude => MathF.Sqrt(sqrMagnitude);
        public Vector3 normalized => magnitude > 0 ? this / magnitude : zero;
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static float Distance(Vector3 a, Vector3 b) => (a - b).magnitude;
        public static Vector3 Cross(Vector3 a, Vector3 b) => new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 MoveTowards(Vector3 from, Vector3 to, float most) => Distance(from, to) <= most ? to : from + (to - from).normalized * most;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator -(Vector3 a) => zero - a;
        public static Vector3 operator *(Vector3 a, float by) => new Vector3(a.x * by, a.y * by, a.z * by);
        public static Vector3 operator *(float by, Vector3 a) => a * by;
        public static Vector3 operator /(Vector3 a, float by) => new Vector3(a.x / by, a.y / by, a.z / by);
        public override string ToString() => FormattableString.Invariant($"({x:F2}, {y:F2}, {z:F2})");
    }

    public struct Vector2Int
    {
        public int x { get; set; }
        public int y { get; set; }
    }

    public struct Vector3Int
    {
        public int x { get; set; }
        public int y { get; set; }
        public int z { get; set; }
    }

    public partial struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        private Quaternion(Vector3 axis, float w) : this(axis.x, axis.y, axis.z, w) { }
        private Vector3 Axis => new Vector3(x, y, z);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.Axis, q.w);
        public static Quaternion AngleAxis(float degrees, Vector3 axis) => new Quaternion(axis.normalized * MathF.Sin(degrees * Mathf.Deg2Rad / 2), MathF.Cos(degrees * Mathf.Deg2Rad / 2));
        public static Quaternion Euler(float x, float y, float z) => AngleAxis(y, Vector3.up) * AngleAxis(x, Vector3.right) * AngleAxis(z, Vector3.forward);
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(b.Axis * a.w + a.Axis * b.w + Vector3.Cross(a.Axis, b.Axis), a.w * b.w - Vector3.Dot(a.Axis, b.Axis));
        public static Vector3 operator *(Quaternion q, Vector3 v) => v + Vector3.Cross(q.Axis, Vector3.Cross(q.Axis, v) + v * q.w) * 2;
    }

    public partial struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a = 1) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
        public static Color white => new Color(1, 1, 1);
        public static Color black => new Color(0, 0, 0);
        public static Color red => new Color(1, 0, 0);
        public static Color green => new Color(0, 1, 0);
        public static Color blue => new Color(0, 0, 1);
    }

    public partial struct Rect
    {
        public Rect(float x, float y, float width, float height) => (this.x, this.y, this.width, this.height) = (x, y, width, height);
        public Rect(Vector2 position, Vector2 size) : this(position.x, position.y, size.x, size.y) { }
        public float x { get; set; }
        public float y { get; set; }
        public float width { get; set; }
        public float height { get; set; }
        public float xMin => x;
        public float yMin => y;
        public float xMax => x + width;
        public float yMax => y + height;
        public Vector2 position => new Vector2(x, y);
        public Vector2 size => new Vector2(width, height);
        public Vector2 center => position + size / 2;
        public bool Contains(Vector2 point) => point.x >= x && point.x < xMax && point.y >= y && point.y < yMax;
        public static Rect MinMaxRect(float left, float bottom, float right, float top) => new Rect(left, bottom, right - left, top - bottom);
    }

    public partial struct Bounds
    {
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
        public Vector3 min => center - size / 2;
        public Vector3 max => center + size / 2;
    }

    public partial struct Ray
    {
        public Ray(Vector3 origin, Vector3 direction) => (this.origin, this.direction) = (origin, direction.normalized);
        public Vector3 origin { get; }
        public Vector3 direction { get; }
        public Vector3 GetPoint(float distance) => origin + direction * distance;
    }

    public partial struct LayerMask
    {
        public int value { get; set; }
    }
}
