using UdonSharp;
using UnityEngine;

// Packs positions into bytes to be synced, and reads them back.
public class Packing : UdonSharpBehaviour
{
    byte[] packet = new byte[6 * 40];

    void Write(int at, float metres)
    {
        int steps = (int)(metres * 100f) + 32768;
        packet[at] = (byte)(steps >> 8);
        packet[at + 1] = (byte)(steps & 255);
    }

    float Read(int at) => (((packet[at] << 8) | packet[at + 1]) - 32768) / 100f;

    int Work()
    {
        Vector3 sum = Vector3.zero;
        for (int round = 0; round < 3; round++)
        {
            for (int i = 0; i < 40; i++)
            {
                Vector3 position = new Vector3(i * 0.25f, round, -i);
                Write(i * 6, position.x);
                Write(i * 6 + 2, position.y);
                Write(i * 6 + 4, position.z);
            }
            for (int i = 0; i < 40; i++) sum += new Vector3(Read(i * 6), Read(i * 6 + 2), Read(i * 6 + 4));
        }
        return Mathf.RoundToInt(sum.x + sum.y - sum.z);
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(3045, Work());
}
