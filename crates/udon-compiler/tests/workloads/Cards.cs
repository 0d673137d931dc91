using UdonSharp;

// Shuffles, deals and scores hands.
public class Cards : UdonSharpBehaviour
{
    int[] deck = new int[52], ranks = new int[13];
    int seed = 11;

    int Roll(int sides)
    {
        seed = seed * 1103515245 + 12345;
        return ((seed >> 16) & 32767) % sides;
    }

    int RankOf(int card) => card % 13;
    int SuitOf(int card) => card / 13;

    int Score(int first)
    {
        for (int i = 0; i < ranks.Length; i++) ranks[i] = 0;
        bool isFlush = true;
        for (int i = 0; i < 5; i++)
        {
            ranks[RankOf(deck[first + i])]++;
            if (SuitOf(deck[first + i]) != SuitOf(deck[first])) isFlush = false;
        }
        int score = isFlush ? 20 : 0;
        foreach (int count in ranks)
            if (count > 1) score += count * count;
        return score;
    }

    int Work()
    {
        for (int i = 0; i < deck.Length; i++) deck[i] = i;
        int total = 0;
        for (int deal = 0; deal < 6; deal++)
        {
            for (int i = deck.Length - 1; i > 0; i--)
            {
                int other = Roll(i + 1), card = deck[i];
                deck[i] = deck[other];
                deck[other] = card;
            }
            for (int player = 0; player < 8; player++) total += Score(player * 5) * (player + 1);
        }
        return total;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(400, Work());
}
