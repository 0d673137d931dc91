using UdonSharp;

// Looks for a winning line after each move.
public class FourInARow : UdonSharpBehaviour
{
    const int Columns = 7, Rows = 6;
    int[] board = new int[Columns * Rows];

    int At(int column, int row) => board[row * Columns + column];

    bool IsLine(int column, int row, int dx, int dy, int player)
    {
        for (int i = 0; i < 4; i++)
            if (At(column + dx * i, row + dy * i) != player) return false;
        return true;
    }

    bool HasWon(int player)
    {
        for (int row = 0; row < Rows; row++)
            for (int column = 0; column < Columns; column++)
            {
                bool fitsRight = column + 3 < Columns, fitsUp = row + 3 < Rows;
                if (fitsRight && IsLine(column, row, 1, 0, player)) return true;
                if (fitsUp && IsLine(column, row, 0, 1, player)) return true;
                if (fitsRight && fitsUp && IsLine(column, row, 1, 1, player)) return true;
                if (column >= 3 && fitsUp && IsLine(column, row, -1, 1, player)) return true;
            }
        return false;
    }

    int Work()
    {
        for (int move = 0; move < 30; move++)
        {
            int column = (move * 3 + move / 7) % Columns, row = 0;
            while (At(column, row) != 0) row++;
            board[row * Columns + column] = 1 + move % 2;
            if (HasWon(1 + move % 2)) return move;
        }
        return -1;
    }

    [UdonTest]
    public void Run() => Assert.AreEqual(27, Work());
}
