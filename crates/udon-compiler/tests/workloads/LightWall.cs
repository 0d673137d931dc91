using UdonSharp;
using UnityEngine;

// Colours for a wall of lamps that follows the music.
public class LightWall : UdonSharpBehaviour
{
    public int columns = 12, rows = 8;
    public float speed = 2f, brightness = 0.8f;
    float[] levels = { 0.9f, 0.4f, 0.7f, 0.2f };
    Color[] lamps;

    void Paint(float time)
    {
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
            {
                float wave = Mathf.Sin(time * speed + x * 0.5f) * 0.5f + 0.5f;
                bool isLit = (float)y / rows < levels[x * levels.Length / columns];
                Color goal = isLit ? Color.Lerp(Color.blue, Color.red, wave) * brightness : Color.black;
                lamps[y * columns + x] = Color.Lerp(lamps[y * columns + x], goal, 0.3f);
            }
    }

    int Work()
    {
        lamps = new Color[columns * rows];
        for (int frame = 0; frame < 6; frame++) Paint(frame / 10f);
        return Mathf.RoundToInt((lamps[0].r + lamps[20].b) * 100f);
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(126, Work());
}
