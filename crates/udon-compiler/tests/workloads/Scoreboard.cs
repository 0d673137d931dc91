using UdonSharp;

// Builds the text of a board.
public class Scoreboard : UdonSharpBehaviour
{
    string[] names = { "Aoi", "Brin", "Cato", "Dara", "Emre", "Fen", "Gus", "Hana" };
    int[] seconds = { 61, 754, 95, 3600, 42, 180, 599, 7 };

    string TwoDigits(int number) => number < 10 ? "0" + number : number.ToString();
    string Clock(int time) => TwoDigits(time / 60) + ":" + TwoDigits(time % 60);
    string Tinted(string text, string colour) => "<color=" + colour + ">" + text + "</color>";

    int Work()
    {
        int length = 0;
        for (int tick = 0; tick < 20; tick++)
        {
            string board = "";
            for (int i = 0; i < names.Length; i++)
            {
                string name = i == 0 ? Tinted(names[i], "yellow") : names[i];
                board += (i + 1) + ". " + name + "  " + Clock(seconds[i] + tick) + "\n";
            }
            length += board.Length;
        }
        return length;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(2780, Work());
}
