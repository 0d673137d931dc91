using UdonSharp;

// Counts the mines around each cell.
public class Minesweeper : UdonSharpBehaviour
{
    const int Size = 14;
    bool[] mines = new bool[Size * Size];
    int[] counts = new int[Size * Size];

    int MinesAround(int x, int y)
    {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
            {
                if (dx == 0 && dy == 0) continue;
                if (x + dx < 0 || x + dx >= Size || y + dy < 0 || y + dy >= Size) continue;
                if (mines[(y + dy) * Size + x + dx]) count++;
            }
        return count;
    }

    int Work()
    {
        for (int i = 0; i < 30; i++) mines[i * i * 7 % mines.Length] = true;
        int total = 0;
        for (int y = 0; y < Size; y++)
            for (int x = 0; x < Size; x++)
            {
                counts[y * Size + x] = MinesAround(x, y);
                total += counts[y * Size + x] * (x + 1);
            }
        return total;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(261, Work());
}
