using UdonSharp;

// Keeps scores in order by insertion, and finds players by id.
public class Leaderboard : UdonSharpBehaviour
{
    public int capacity = 48;
    int[] scores, ids;
    int count, seed = 7;

    int Roll(int sides)
    {
        seed = seed * 1103515245 + 12345;
        return ((seed >> 16) & 32767) % sides;
    }

    int RankOf(int id)
    {
        for (int i = 0; i < count; i++)
            if (ids[i] == id) return i;
        return -1;
    }

    void Swap(int a, int b)
    {
        int score = scores[a], id = ids[a];
        scores[a] = scores[b];
        ids[a] = ids[b];
        scores[b] = score;
        ids[b] = id;
    }

    void Award(int id, int points)
    {
        int rank = RankOf(id);
        if (rank < 0)
        {
            rank = count++;
            ids[rank] = id;
        }
        scores[rank] += points;
        for (; rank > 0 && scores[rank - 1] < scores[rank]; rank--) Swap(rank - 1, rank);
    }

    int Work()
    {
        scores = new int[capacity];
        ids = new int[capacity];
        for (int round = 0; round < 150; round++) Award(Roll(capacity), Roll(100));
        return ids[0] * 10000 + scores[0];
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(470483, Work());
}
