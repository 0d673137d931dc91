using UdonSharp;
using UnityEngine;

// Birds that keep together and apart.
public class Flock : UdonSharpBehaviour
{
    public float sight = 4f, spacing = 1.5f, topSpeed = 3f;
    Vector3[] positions = new Vector3[14], velocities = new Vector3[14];

    Vector3 Steer(int bird)
    {
        Vector3 centre = Vector3.zero, away = Vector3.zero;
        int seen = 0;
        for (int other = 0; other < positions.Length; other++)
        {
            if (other == bird) continue;
            Vector3 offset = positions[other] - positions[bird];
            if (offset.sqrMagnitude > sight * sight) continue;
            centre += positions[other];
            seen++;
            if (offset.sqrMagnitude < spacing * spacing) away -= offset;
        }
        return seen == 0 ? Vector3.zero : (centre / seen - positions[bird]) * 0.5f + away * 2f;
    }

    int Work()
    {
        for (int i = 0; i < positions.Length; i++) positions[i] = new Vector3(i % 4, i % 3, i / 2);
        for (int frame = 0; frame < 6; frame++)
            for (int i = 0; i < positions.Length; i++)
            {
                velocities[i] = Vector3.ClampMagnitude(velocities[i] + Steer(i) * 0.1f, topSpeed);
                positions[i] += velocities[i] * 0.1f;
            }
        return Mathf.RoundToInt((positions[0].x + positions[13].z) * 100f);
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(598, Work());
}
