using UdonSharp;

// Reads settings from downloaded text, a character at a time.
public class Parsing : UdonSharpBehaviour
{
    string text = "speed=12;jump=340;gravity=981;doors=6;round_time=120;teams=2;max_players=32;respawn=5;";

    bool IsDigit(char c) => c >= '0' && c <= '9';
    bool IsLetter(char c) => c >= 'a' && c <= 'z' || c == '_';

    int Parse(string source)
    {
        int key = 0, value = 0, total = 0;
        for (int i = 0; i < source.Length; i++)
        {
            if (IsDigit(source[i])) value = value * 10 + (source[i] - '0');
            else if (IsLetter(source[i])) key = (key * 31 + source[i]) % 1009;
            else if (source[i] == ';')
            {
                total += key * value;
                key = value = 0;
            }
        }
        return total;
    }

    int Work()
    {
        int total = 0;
        for (int round = 0; round < 8; round++) total += Parse(text);
        return total;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(6024712, Work());
}
