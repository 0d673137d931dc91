using UdonSharp;
using UnityEngine;

// Carts on a Bezier curve.
public class Rail : UdonSharpBehaviour
{
    Vector3[] points = { new Vector3(0, 0, 0), new Vector3(4, 2, 0), new Vector3(4, 3, 6), new Vector3(9, 0, 8) };
    public float lift = 0.4f;

    Vector3 PointAt(float t) =>
        (1 - t) * (1 - t) * (1 - t) * points[0] + 3 * (1 - t) * (1 - t) * t * points[1]
        + 3 * (1 - t) * t * t * points[2] + t * t * t * points[3];

    int Work()
    {
        float distance = 0;
        for (int step = 0; step < 200; step++)
        {
            float t = step / 200f;
            Vector3 here = PointAt(t) + Vector3.up * lift, ahead = PointAt(t + 0.005f) + Vector3.up * lift;
            transform.position = here;
            distance += Vector3.Distance(here, ahead);
        }
        return (int)(distance * 100f);
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(1317, Work());
}
